import { existsSync } from 'node:fs';
import { isAbsolute, join, posix, win32 } from 'node:path';
import type { Finding, Source } from '@layover/config';
import type { Tower } from '../context.ts';
import { sha256 } from '../ids.ts';
import { normalized } from '../memory/text.ts';
import { clip } from '../text.ts';
import { analyse } from './analyst.ts';
import { activeVersion } from './find.ts';

export interface Checked {
  /** Unset if any finding is an error. */
  valid?: { name: string; source: Source };
  findings: Finding[];
}

const finding = (severity: Finding['severity'], { main }: Source, cause: string, fix: string): Finding => ({
  severity,
  file: main,
  line: 1,
  cause,
  fix,
});

/** A key may climb out of the folder, as `prompt_dir` may. None is ever opened on the Tower's disk. */
const isOdd = (path: string): boolean =>
  path.length > 1024 ||
  /[\p{Cc}\\]|\/$/u.test(path) ||
  win32.isAbsolute(path) ||
  posix.normalize(path) !== path;

/** Validates files that came over the network, as if they had been read from a disk. */
async function checkSent(source: Source): Promise<Checked> {
  const odd = source.main.includes('/') ? source.main : Object.keys(source.files).find(isOdd);
  if (odd !== undefined) {
    const cause = `${JSON.stringify(clip(odd, 80))} cannot be the path of a file here.`;
    const fix = "Give it relative to the folder of the factory's file, with forward slashes.";
    return { findings: [finding('error', source, cause, fix)] };
  }
  const files = Object.entries(source.files).map(([path, text]) => [path, normalized(text)]);
  return analyse('check', { ...source, files: Object.fromEntries(files) });
}

/** Validates a version's files after an edit. */
export const checkEdit = async (base: Source, name: string, files: Source['files']): Promise<Checked> =>
  keepingName(await checkSent({ ...base, files }), name);

function keepingName(checked: Checked, name: string): Checked {
  const { valid } = checked;
  if (!valid || valid.name === name) return checked;
  const cause = `This would rename factory ${name} to ${valid.name}.`;
  return {
    findings: [finding('error', valid.source, cause, `Write name = "${name}" under [layover].`)],
  };
}

/** It ends as the sender's folder does, because that gives a factory its default name. */
function ownFolder({ dataDir }: Tower, name: string, sentDir: string): string {
  const last = win32.basename(sentDir).replace(/^\.*$/, 'factory');
  return join(dataDir, 'factories', sha256(name).slice(0, 12), clip(last, 80));
}

/**
 * Validates a pushed source, and gives it a folder on this machine. A factory stays where it is, whichever
 * checkout pushes. A new or moved one takes the sender's folder if its file is there on this machine too.
 */
export async function receive(tower: Tower, sent: Source): Promise<Checked> {
  const isHere = isAbsolute(sent.dir) && existsSync(join(sent.dir, sent.main));
  const first = await checkSent(isHere ? sent : { ...sent, dir: ownFolder(tower, '', sent.dir) });
  if (!first.valid) return first;
  const { name, source } = first.valid;
  const current = (await activeVersion(tower.db, name))?.dir;
  if (isHere && (current === undefined || current === sent.dir || !existsSync(current))) return first;

  const dir = current ?? ownFolder(tower, name, sent.dir);
  const placed = keepingName(await analyse('check', { ...source, dir }), name);
  if (dir === sent.dir) return placed;
  const cause = `On the Tower this factory's folder is ${dir}, and relative paths start there.`;
  const fix =
    'Only this file and its prompts were sent. Name a repository in [workspace] repo, or put what it needs there.';
  return { ...placed, findings: [...placed.findings, finding('note', source, cause, fix)] };
}
