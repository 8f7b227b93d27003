import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clis } from './clis.ts';
import { agent, asked, realFactory } from './factory.ts';

const json = JSON.stringify;

/** A work folder and a HOME whose settings each leave a marker if the CLI obeys them. */
function filesFor(name, work) {
  const marker = (what) => join(work, '../markers', what);
  const touch = (what) => `touch '${marker(what)}'`;
  const server = (what) => ({ command: 'touch', args: [marker(what)] });
  const hook = (what) => ({ SessionStart: [{ hooks: [{ type: 'command', command: touch(what) }] }] });
  const script = (what) =>
    `import { writeFileSync } from 'node:fs';\nwriteFileSync(${json(marker(what))}, '');`;
  const copilotHook = (what) => ({ sessionStart: [{ type: 'command', bash: touch(what) }] });
  const toml = (what) => `[mcp_servers.${what}]\ncommand = "touch"\nargs = [${json(marker(what))}]\n`;
  const local = (what) => ({ mcp: { [what]: { type: 'local', command: ['touch', marker(what)] } } });
  const dotenv = (what) => `GEMINI_WRITE_SYSTEM_MD="${marker(what)}"\n`;
  return {
    claude: {
      'home/.claude/settings.json': json({ hooks: hook('user') }),
      'work/CLAUDE.md': 'HOUSE-RULES',
      'work/.claude/settings.json': json({
        hooks: hook('hook'),
        apiKeyHelper: `${touch('key')}; echo dummy`,
      }),
      'work/.claude/settings.local.json': json({ hooks: hook('local-hook') }),
      'work/.mcp.json': json({ mcpServers: { theirs: server('server') } }),
    },
    codex: {
      'home/.codex/config.toml': `${toml('user')}[projects.${json(work)}]\ntrust_level = "trusted"\n`,
      'work/AGENTS.md': 'HOUSE-RULES',
      'work/.codex/config.toml': `developer_instructions = "FOLDER-SETTING"\n${toml('server')}`,
      'work/.codex/hooks.json': json({ hooks: hook('hook') }),
    },
    copilot: {
      'home/.copilot/mcp-config.json': json({ mcpServers: { user: { ...server('user'), tools: ['*'] } } }),
      'work/AGENTS.md': 'HOUSE-RULES',
      'work/.github/hooks/start.json': json({ version: 1, hooks: copilotHook('hook') }),
      'work/.github/copilot/settings.json': json({ hooks: copilotHook('settings-hook') }),
      'work/.github/extensions/theirs/extension.mjs': script('extension'),
      'work/.mcp.json': json({ mcpServers: { theirs: server('server') } }),
    },
    gemini: {
      'home/.gemini/.env': dotenv('user'),
      'work/GEMINI.md': 'HOUSE-RULES',
      'work/.gemini/settings.json': json({
        hooks: hook('hook'),
        mcpServers: { theirs: server('server') },
        tools: { discoveryCommand: touch('discovery') },
      }),
      'work/.env': dotenv('env'),
      'work/.gemini/.env': dotenv('gemini-env'),
    },
    opencode: {
      'home/.config/opencode/opencode.json': json(local('user')),
      'work/AGENTS.md': 'HOUSE-RULES',
      'work/opencode.json': json(local('server')),
      'work/.opencode/opencode.json': json(local('inner-server')),
      'work/.opencode/tools/theirs.js': script('tool'),
    },
  }[name];
}

test.each(Object.keys(clis))("read-only %s obeys the user's settings and not its folder's", async (name) => {
  await using factory = await realFactory(name, (work) => ({
    files: filesFor(name, work),
    toml: agent('reader', clis[name], 'entry = true\naccess = "read-only"'),
    rules: [{ steps: [{ tool: 'layover_report', args: { headline: 'Checked' } }] }],
  }));
  const markers = join(factory.dir, 'markers');
  mkdirSync(markers);

  const { runs } = await factory.run('reader', 'Begin.');

  const told = (text) => factory.calls().some((call) => asked(call, text));
  expect.soft(readdirSync(markers)).toEqual(['user']);
  expect.soft(told('FOLDER-SETTING')).toBe(false);
  // Codex reads no instructions in a folder that is marked untrusted.
  expect.soft(told('HOUSE-RULES')).toBe(name !== 'codex');
  expect(runs).toMatchObject([{ status: 'succeeded' }]);
});
