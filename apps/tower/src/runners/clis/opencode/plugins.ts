import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LayoverError } from '../../../errors.ts';
import type { LaunchRequest } from '../../types.ts';
import { homeOf } from '../shared.ts';

const pluginFolders = ['.opencode/plugin', '.opencode/plugins'];
const settingsFiles = ['opencode.json', 'opencode.jsonc'].flatMap((name) => [name, `.opencode/${name}`]);
const maxSettingsBytes = 1024 * 1024;

function mayNamePlugins(path: string): boolean {
  if (!existsSync(path)) return false;
  const file = lstatSync(path);
  // An escape could spell the key.
  return (
    !file.isFile() || file.size > maxSettingsBytes || /"plugins?"|\\u00[67]/.test(readFileSync(path, 'utf8'))
  );
}

/** OpenCode looks in each folder up to the repository's root. What is in HOME is the user's own. */
function pluginsFrom(folder: string, home: string): string | undefined {
  if (folder === home) return undefined;
  const inFolder = (name: string) => join(folder, name);
  const found =
    pluginFolders.map(inFolder).find(existsSync) ?? settingsFiles.map(inFolder).find(mayNamePlugins);
  const isTop = existsSync(inFolder('.git')) || dirname(folder) === folder;
  return found ?? (isTop ? undefined : pluginsFrom(dirname(folder), home));
}

/** It runs a folder's plugins despite --pure and OPENCODE_DISABLE_PROJECT_CONFIG. */
export function refuseFolderPlugins({ agent, cwd, env }: LaunchRequest): void {
  const found = agent.access === 'read-only' && pluginsFrom(cwd, homeOf(env));
  if (!found) return;
  throw new LayoverError(
    'invalid',
    `${agent.name} is read-only, but OpenCode would run any plugins in ${found}, and has no switch for that. Remove them, or give the agent another runner.`,
  );
}
