import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSource } from '@layover/config';
import { parse, stringify } from 'smol-toml';

export const git = (cwd: string, ...args: string[]): string =>
  execFileSync('git', ['-c', 'user.name=Soak', '-c', 'user.email=soak@example.com', ...args], {
    cwd,
    env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });

export interface Periods {
  retentionMs: number;
  keepMs: number;
  buildEveryMs: number;
  choresEveryMs: number;
}

const duration = (ms: number) => `${Math.round(ms / 1000)}s`;

/**
 * The reference factory in a new repository, with a script for its runners and a schedule. A second pipeline,
 * `chores`, works in a plain folder, where a run costs no git.
 */
export function createFactory(home: string, assets: string, periods: Periods) {
  const repository = join(home, 'repository');
  const plain = join(home, 'chores');
  mkdirSync(plain);
  cpSync(join(assets, 'reference'), repository, { recursive: true });
  const config = join(repository, 'layover.toml');
  const file: any = parse(readFileSync(config, 'utf8'));

  for (const name of Object.keys(file.runners)) {
    file.runners[name] = {
      command: ['bash', join(assets, 'agent.sh'), '{name}'],
      cost: { match: { type: 'usage' }, usd: 'usd' },
    };
  }
  // No real key reaches the script.
  for (const table of [file.defaults, ...Object.values<any>(file.agents)]) delete table.env_from;
  file.layover.retention = duration(periods.retentionMs);
  file.workspace = { keep: duration(periods.keepMs) };
  file.reserve.window = duration(Math.min(periods.retentionMs, 86_400_000));
  file.pipelines.build.trigger = { every: duration(periods.buildEveryMs) };
  file.pipelines.chores = { entry: 'patrol', trigger: { every: duration(periods.choresEveryMs) } };
  for (const name of ['patrol', 'sweeper', 'duster', 'clerk'])
    file.agents[name] = { description: name, prompt: `Act as ${name}.`, work_dir: plain };
  file.routes.push(
    { from: 'patrol', to: ['sweeper', 'duster'] },
    { from: ['sweeper', 'duster'], to: 'clerk', join: 'all' },
  );
  writeFileSync(config, stringify(file));

  git(repository, 'init', '-qb', 'main');
  git(repository, 'add', '.');
  git(repository, 'commit', '-qm', 'Begin');
  return { repository, config, source: readSource(config) };
}
