import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readToml } from '@layover/config';
import { conform } from '../../../../packages/config/src/schema/conform.ts';
import { scenarioSchema } from '../../src/rehearsal/scenario-schema.ts';
import { commandFaults, optionFaults } from './command-lines.ts';
import { type Page, readPage, root, shellLines } from './pages.ts';

const { scripts } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** Where the options of agent CLIs and of the npm scripts are spelt. */
const otherCommands = [
  'apps/tower/src/runners',
  'scripts',
  'apps/tower/test/chaos',
  'apps/tower/test/soak',
  'bench',
]
  .flatMap((folder) => readdirSync(join(root, folder), { recursive: true, withFileTypes: true }))
  .filter((entry) => entry.isFile() && !entry.parentPath.includes('node_modules'))
  .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'))
  .join('\n')
  // As `parseArgs` is told of them.
  .replace(/([\w-]+)'?: \{ type: '(?:string|boolean)'/g, '--$1');

/** A block is a part of a factory's file, or a rehearsal's scenario. */
function tomlFaults(block: string): string[] {
  try {
    const table = readToml('The block', block);
    if (scenarioSchema.safeParse(table).success) return [];
    return conform(table).problems.map(({ cause }) => cause);
  } catch (error) {
    return [String(error)];
  }
}

function npmFaults(line: string): string[] {
  const missing = [...line.matchAll(/\bnpm run (?:-\S+ )*([a-z][\w:-]*)/g)]
    .filter(([, name]) => !(name! in scripts))
    .map(([call]) => `There is no script for ${call}`);
  // Pasted outside a clone, npx fetches the command, unless it has --no-install.
  const fetches =
    /\bnpx( -y| --yes)? layover(@|\s|$)|\bnpm (i|install|add|exec)( -\S+)* layover(@|\s|$)/.test(line);
  return fetches ? [...missing, `This can fetch a stranger's package: ${line}`] : missing;
}

function linkFaults(path: string, link: string): string[] {
  if (/^[a-z]+:/.test(link)) return [];
  const [file, anchor] = decodeURIComponent(link).split('#');
  const target = file ? join(dirname(path), file) : path;
  if (!existsSync(join(root, target))) return [`${link} leads to no file`];
  if (anchor && target.endsWith('.md') && !readPage(target).anchors.includes(anchor))
    return [`${link} leads to no heading`];
  return [];
}

export const faultsOf = (path: string, page: Page): string[] => [
  ...commandFaults(page),
  ...optionFaults(page, otherCommands),
  ...page.blocks('toml').flatMap(tomlFaults),
  ...[...shellLines(page), ...page.spans].flatMap(npmFaults),
  ...page.links.flatMap((link) => linkFaults(path, link)),
];
