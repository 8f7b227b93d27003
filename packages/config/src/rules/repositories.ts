import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { error } from '../findings.ts';
import type { Rule } from './rule.ts';

export const isInRepository = (folder: string): boolean =>
  existsSync(join(folder, '.git')) || (dirname(folder) !== folder && isInRepository(dirname(folder)));

export const repositories: Rule = function* ({ definition: { pipelines, workDir, workspace } }) {
  const exists = existsSync(workDir);
  if (workspace.repo !== undefined || (exists && isInRepository(workDir))) return;
  for (const { name, workspace: kind } of pipelines.values()) {
    if (kind !== 'per-itinerary') continue;
    const fix = 'Point work_dir at a repository, set repo in [workspace], or use workspace = "shared".';
    const cause = `"per-itinerary" needs a git repository, and ${workDir} ${exists ? 'is not in one' : 'does not exist'}.`;
    yield error(['pipelines', name, 'workspace'], cause, fix, [
      ['layover', 'work_dir'],
      ['workspace', 'repo'],
    ]);
  }
};
