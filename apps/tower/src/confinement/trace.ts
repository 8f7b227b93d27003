import { lstatSync, readlinkSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';

/** The kernel's limit. */
const mostLinks = 40;

/** Everything that decides where a path leads. All paths here are real ones. */
export interface Trace {
  /** Unset if it leads nowhere. */
  target?: string;
  /** The folders and the file that it passes. */
  steps: string[];
  /** The folders that hold a symbolic link which it follows. */
  linkFolders: string[];
}

export function trace(path: string): Trace {
  const steps: string[] = [];
  const linkFolders: string[] = [];
  const ahead = path.split('/');
  let here = '/';
  try {
    for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
      const next = join(here, name);
      if (lstatSync(next).isSymbolicLink()) {
        if (linkFolders.push(dirname(next)) > mostLinks) return { steps, linkFolders };
        const to = readlinkSync(next);
        ahead.unshift(...to.split('/'));
        if (isAbsolute(to)) here = '/';
      } else {
        here = next;
        steps.push(here);
      }
    }
  } catch {
    // What the Tower cannot reach, a restart cannot load.
    return { steps, linkFolders };
  }
  return { target: here, steps, linkFolders };
}
