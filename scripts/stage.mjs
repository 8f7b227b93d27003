import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, root } from './setup.mjs';

/**
 * Bundles a suite's `main.ts` beside a copy of the command, so that a build meanwhile changes nothing.
 * The copy goes when this process does.
 * @param {string} name A folder of the Tower's tests.
 * @param {string[]} assets Files and folders to copy too, from the suite's folder.
 * @returns {Promise<string>} The bundle's path.
 */
export async function stageSuite(name, assets) {
  build('@layover/tower');
  // Its libraries are still found from here.
  const cache = join(root, 'node_modules', '.cache');
  mkdirSync(cache, { recursive: true });
  const bin = mkdtempSync(join(cache, `${name}-`));
  process.on('exit', () => rmSync(bin, { recursive: true }));
  const suite = join(root, 'apps', 'tower', 'test', name);
  cpSync(join(root, 'apps', 'tower', 'dist'), bin, { recursive: true });
  for (const asset of assets) cpSync(join(suite, asset), join(bin, basename(asset)), { recursive: true });
  writeFileSync(join(bin, 'package.json'), '{ "type": "module" }');

  const { bundleOptions } = await import('../apps/tower/bundle-options.mjs');
  const esbuild = await import('esbuild');
  await esbuild.build({ ...bundleOptions, entryPoints: { [name]: join(suite, 'main.ts') }, outdir: bin });
  return join(bin, `${name}.js`);
}
