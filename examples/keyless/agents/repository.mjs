import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { call } from './tower.mjs';

const { itinerary } = JSON.parse(await call('layover_status'));

/** This itinerary's scratch repository. It is left in place, for you to look at. */
export const repository = join(tmpdir(), `layover-keyless-${itinerary}`);

// The user's own settings, such as hooks and signing, play no part.
const env = { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
const identity = ['-c', 'user.name=Scripted developer', '-c', 'user.email=developer@example.invalid'];

/** @param {string[]} args */
export const git = (...args) =>
  execFileSync('git', [...identity, ...args], { cwd: repository, env, encoding: 'utf8' }).trim();

/** @param {string} message */
export function commit(message) {
  git('add', '--all');
  git('commit', '--quiet', '--allow-empty', '--message', message);
}

export function createRepository() {
  rmSync(repository, { recursive: true, force: true });
  mkdirSync(repository, { mode: 0o700 });
  cpSync(new URL('../project', import.meta.url), repository, { recursive: true });
  git('init', '--quiet', '--initial-branch=main');
  commit('Add the calendar');
  git('switch', '--quiet', '--create', 'fix');
}
