// Builds the console into dist/, a folder that runs by itself: node dist/apps/console/server.js
import { spawnSync } from 'node:child_process';
import { cpSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';

const next = createRequire(import.meta.url).resolve('next/dist/bin/next');
const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };
const { status } = spawnSync(process.execPath, [next, 'build'], { stdio: 'inherit', env });
if (status !== 0) process.exit(status ?? 1);

rmSync('dist', { recursive: true, force: true });
renameSync('.next/standalone', 'dist');
cpSync('.next/static', 'dist/apps/console/.next/static', { recursive: true });
