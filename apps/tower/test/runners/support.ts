import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseDefinition, settingsFor } from '@layover/config';
import { onTestFinished } from 'vitest';
import { readerFor } from '../../src/runners/index.ts';

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'layover runners é-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A factory with one runner and one agent, from the TOML of their tables. */
export function factory(runner, agent = '', rest = '') {
  const text = `${rest}\n[runners.r]\n${runner}\n[agents.coder]\nprompt = "Code."\nentry = true\n${agent}\n`;
  const definition = parseDefinition({
    dir: '/factory',
    main: 'layover.toml',
    files: { 'layover.toml': text },
  });
  return { definition, agent: settingsFor(definition, null, definition.agents.get('coder')) };
}

export const request = (runner, agent = '', more = {}) => ({
  agent: factory(runner, agent).agent,
  instructions: 'Code.',
  payload: 'You are coder.',
  mcpUrl: 'http://127.0.0.1:7878/mcp',
  env: { HOME: '/no/such/home', LAYOVER_TOKEN: 'the-run-token' },
  runDir: '/run',
  factoryDir: '/factory',
  cwd: '/no/such/work',
  ...more,
});

/** A reader that has read these lines of stdout. Anything but a string is written as JSON. */
export function after(runner, lines, runDir = '/no/such/run') {
  const reader = readerFor(factory(runner).agent.runner, { runDir, env: {} });
  for (const line of lines) reader.read(typeof line === 'string' ? line : JSON.stringify(line), 'stdout');
  return reader;
}

export const exit = (code) => ({ code, signal: null });
export const tokens = (input, output = 0, cacheRead = 0, cacheWrite = 0) => ({
  input,
  output,
  cacheRead,
  cacheWrite,
});
