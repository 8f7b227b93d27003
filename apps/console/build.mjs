// Builds the console into dist/, a folder that runs by itself: node dist/apps/console/server.js
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';

const next = createRequire(import.meta.url).resolve('next/dist/bin/next');
const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };
const { status } = spawnSync(process.execPath, [next, 'build'], { stdio: 'inherit', env });
if (status !== 0) process.exit(status ?? 1);

rmSync('dist', { recursive: true, force: true });
renameSync('.next/standalone', 'dist');
cpSync('.next/static', 'dist/apps/console/.next/static', { recursive: true });

// The image optimiser is not used, and its native code would tie the build to one system.
// `outputFileTracingExcludes` does not keep it out.
for (const name of ['sharp', '@img']) rmSync(`dist/node_modules/${name}`, { recursive: true, force: true });

// Next records the folder that it built in, and does not need it to serve.
const builtIn = JSON.stringify(resolve('../..')).slice(0, -1);
for (const file of ['server.js', '.next/required-server-files.json']) {
  const path = `dist/apps/console/${file}`;
  writeFileSync(path, readFileSync(path, 'utf8').replaceAll(builtIn, '".'));
}
