import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { startMockModel } from '../fixtures/mock-model.mjs';
import { clis, installedPrograms } from './clis.ts';

const command = join(import.meta.dirname, '../../dist/layover.js');

function refuseToRunInTheOpen(name) {
  if (
    Object.values(networkInterfaces())
      .flat()
      .some((address) => !address!.internal)
  ) {
    throw new Error('These tests must not reach a network. Start them with `npm run test:clis`.');
  }
  // If it were missing, PATH would lead to whichever one this machine has.
  realpathSync(join(installedPrograms, name));
}

/**
 * A factory whose runner is one real CLI, with a mock model, a fresh HOME and the built `layover` command.
 * `sketch` gets the work folder. It gives the mock's `rules`, the factory's `toml`, and optionally more.
 */
export async function realFactory(name, sketch) {
  refuseToRunInTheOpen(name);
  const cli = clis[name];
  const dir = realpathSync(mkdtempSync(join(tmpdir(), `layover ${name} é-`)));
  // Codex's sandbox needs a HOME that is not under TMPDIR.
  const [home, temp, work, data] = ['home', 'tmp', 'work', 'data'].map((folder) => join(dir, folder));
  const { rules, usage, toml, defaults = '', runner, env: more, files } = sketch(work);
  const model = await startMockModel({ rules, usage });
  const given = Object.fromEntries(
    Object.entries({ ...cli.env(model.url), ...more }).filter(([, value]) => value !== undefined),
  );
  const definition = `
[layover]
name = "real"
work_dir = "work"
[runners.real]
${runner ?? `cli = "${name}"\nargs = ${JSON.stringify(cli.args?.(model.url) ?? [])}`}
[defaults]
runner = "real"
max_recovery_attempts = 0
env_from = ${JSON.stringify(Object.keys(cli.env(model.url)).filter((variable) => variable in given))}
${defaults}
${toml}`;
  for (const folder of [home, temp, work]) mkdirSync(folder);
  for (const [path, text] of Object.entries<string>({ ...files, 'layover.toml': definition })) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }

  const path = [installedPrograms, dirname(process.execPath), '/usr/bin', '/bin'].join(':');
  const env = { ...given, PATH: path, HOME: home, TMPDIR: temp, LAYOVER_DATA_DIR: data };
  const start = (...args) =>
    execa(process.execPath, [command, ...args], { cwd: dir, env, extendEnv: false, reject: false });
  let tower;

  async function layover(...args) {
    const { stdout, stderr } = await start(...args, '--json');
    if (!stdout) throw new Error(`layover ${args[0]} printed nothing: ${stderr}`);
    return JSON.parse(stdout);
  }

  return {
    dir,
    home,
    work,
    layover,
    /** Every model call that the mock has taken up. */
    calls: () => model.requests.filter(({ body }) => body),
    run: (agent, body) => layover('run', agent, body),
    async serve() {
      tower = start('serve', '--no-console', '--addr', '127.0.0.1:0');
      let printed = '';
      for (const stream of [tower.stdout, tower.stderr]) stream.on('data', (chunk) => (printed += chunk));
      const readiness = async () =>
        (await fetch(`${/http:\/\/127\.0\.0\.1:\d+/.exec(printed)}/readyz`)).status;
      await expect.poll(readiness).toBe(200);
    },
    async crash() {
      tower.kill('SIGKILL');
      await tower;
    },
    /** The itinerary, once it is no longer working. */
    async quiet(id) {
      await expect.poll(async () => (await layover('show', id)).state).not.toBe('working');
      return layover('show', id);
    },
    /** The files in the Tower's data folder that hold a text. */
    filesHolding: (text) =>
      readdirSync(data, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
        .filter((file) => readFileSync(file).includes(text)),
    async [Symbol.asyncDispose]() {
      // The first signal drains, and the second cuts runs off.
      for (const signal of ['SIGTERM', 'SIGINT']) tower?.kill(signal);
      await tower;
      await model.close();
      rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export const agent = (name, cli, lines = '') =>
  `[agents.${name}]\ndescription = "${name}"\nprompt = "ROLE-${name}"\nmodel = "${cli.model}"\n${lines}\n`;

export const asked = (call, text) => JSON.stringify(call.body).includes(JSON.stringify(text).slice(1, -1));
