import { accessSync, constants, readdirSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isInside } from '@layover/config';
import { LayoverError } from '../errors.ts';
import { type Trace, trace } from './trace.ts';

/** How a run's view of the files differs from the Tower's. Paths are absolute, and need not exist. */
export interface View {
  hidden: string[];
  /** What it may read and not change. */
  guarded: string[];
  /** What it has of the hidden folders. */
  reads: string[];
  writes: string[];
  /** Folders of the user's that it cannot work without, wherever they lie. */
  needs: string[];
  /** Folders in which every program has to be able to make files. */
  communal: string[];
}

/**
 * A mount point cannot be renamed or removed, so an `open` one only holds a path in place. A symbolic link
 * cannot be a mount point, so the folder that holds it is `frozen`: its entries are fixed, and their content is not.
 */
type Mode = 'hidden' | 'read-only' | 'frozen' | 'open';
type Plan = Map<string, Mode>;

const targetsOf = (traces: Trace[]): string[] => traces.flatMap(({ target }) => target ?? []);
const existing = (paths: string[]): string[] => targetsOf(paths.map(trace));
/** The outer ones come first. */
const inOrder = <T>(entries: Iterable<[string, T]>) => [...entries].sort(([a], [b]) => a.length - b.length);

function modeAt(plan: Plan, path: string): Mode {
  return plan.get(path) ?? (path === '/' ? 'open' : modeAt(plan, dirname(path)));
}

function isOursToChange(folder: string): boolean {
  try {
    if (statSync(folder).uid !== process.getuid?.()) accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function openNeeded(plan: Plan, { needs, hidden }: View): void {
  for (const path of needs) {
    const { target } = trace(path);
    if (!target || modeAt(plan, target) !== 'hidden') continue;
    // A run could have made a link, to have the next run shown what it leads to.
    const isDirect = hidden.some(
      (folder) =>
        isInside(folder, path) && join(trace(folder).target ?? folder, relative(folder, path)) === target,
    );
    if (plan.has(target) || !isDirect) {
      throw new LayoverError(
        'invalid',
        `A run needs ${path}, which is or leads into a folder that confinement hides. Give the Tower a data folder of its own with --data-dir, or correct that path.`,
      );
    }
    plan.set(target, 'open');
  }
}

function planFor(view: View): Plan {
  const [hidden, guarded] = [view.hidden.map(trace), view.guarded.map(trace)];
  const plan: Plan = new Map(targetsOf(hidden).map((path) => [path, 'hidden']));
  for (const path of existing(view.reads)) plan.set(path, 'read-only');
  for (const path of existing(view.writes)) plan.set(path, 'open');
  openNeeded(plan, view);

  const ways = [...hidden, ...guarded];
  const communal = existing(view.communal);
  const frozen = ways
    .flatMap(({ linkFolders }) => linkFolders)
    .filter((folder) => !communal.includes(folder) && isOursToChange(folder));
  const entriesOf = (folder: string) =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
      entry.isSymbolicLink() ? [] : join(folder, entry.name),
    );
  const held = [...ways.flatMap(({ steps }) => steps), ...[...new Set(frozen)].flatMap(entriesOf)];
  // Of two wishes for one path, the later is the stricter.
  const wishes: Plan = new Map([
    ...held.map((path) => [path, 'open'] as const),
    ...frozen.map((path) => [path, 'frozen'] as const),
    ...targetsOf(guarded).map((path) => [path, 'read-only'] as const),
  ]);
  for (const [path, mode] of inOrder(wishes)) {
    const now = modeAt(plan, path);
    if (now === 'open' || now === 'frozen') plan.set(path, mode);
  }
  return plan;
}

const flags = { 'read-only': '--ro-bind', frozen: '--dev-bind', open: '--dev-bind-try' };
/** Every sandbox has these mounts already. */
const isGiven = (path: string) => ['/', '/proc', '/sys', '/dev'].includes(path);

/** The arguments of bubblewrap that give a run this view. */
export function mountsFor(view: View): string[] {
  const plan = inOrder(planFor(view));
  return [
    ...plan
      .filter(([path]) => !isGiven(path))
      .flatMap(([path, mode]) => (mode === 'hidden' ? ['--tmpfs', path] : [flags[mode], path, path])),
    // This comes last, because the mount points inside have to be made first.
    ...plan.flatMap(([path, mode]) => (mode === 'hidden' || mode === 'frozen' ? ['--remount-ro', path] : [])),
  ];
}
