import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { checkSource, formatFindings, type Source } from '../src/index.ts';

export const agent = (name: string, more = '') =>
  `[agents.${name}]\ndescription = "d"\nprompt = "p"\n${more}\n`;
export const route = (from: string | string[], to: string | string[], more = '') =>
  `[[routes]]\nfrom = ${JSON.stringify(from)}\nto = ${JSON.stringify(to)}\n${more}\n`;

export const runner = '[runners.claude]\ncli = "claude"\n';
/** A valid factory whose last table is the entry agent `a`. */
export const base = runner + agent('a', 'entry = true');

export const sourceOf = (toml: string, prompts: Record<string, string> = {}): Source => ({
  dir: '/factories/demo',
  main: 'layover.toml',
  files: {
    'layover.toml': toml,
    ...Object.fromEntries(Object.entries(prompts).map(([name, text]) => [`prompts/${name}`, text])),
  },
});

export function define(toml: string, prompts?: Record<string, string>) {
  const { definition, findings } = checkSource(sourceOf(toml, prompts));
  if (!definition) throw new Error(formatFindings(findings));
  return definition;
}

/** Writes files into a fresh folder whose name has a space and an accent. */
export function folderWith(files: Record<string, string | Buffer>): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'usine à café ')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
