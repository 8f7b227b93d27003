// npm runs this whenever it installs, links or packs a checkout. Only a package needs the build, which is slow.
import { existsSync, realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { build, root } from '../setup.mjs';
import { writeLicences } from './licences.mjs';

const { npm_lifecycle_event: event, npm_config_cache: cache = '', LAYOVER_PACKING: packing } = process.env;

// For a git URL npm skips `prepack`, and runs `prepare` in a clone that it keeps in its cache.
const isGitDependency = existsSync(cache) && root.startsWith(realpathSync(cache) + sep);

if ((event === 'prepack' || isGitDependency) && !packing) {
  // The build's own install comes back here.
  process.env.LAYOVER_PACKING = 'true';
  build();
  writeLicences();
}
