import { shortHash } from '../../text.ts';
import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { print, printJson } from '../output.ts';

export const run = (options: GlobalOptions, hash?: string) =>
  withTower(options, async (tower) => {
    const factory = await tower.factory();
    const version = hash ?? (await tower.api.factories.status.query({ factory })).version.hash;
    const result = await tower.api.versions.review.mutate({ factory, version });
    if (options.json) printJson(result);
    else print(`Version ${shortHash(result)} is marked as reviewed.`);
  });
