import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { promisify } from 'node:util';
import { root } from '../setup.mjs';

/** It only catches a hang. */
const timeout = 300_000;

const service = `import { createClient } from 'layover/client';

export async function states(url: string, token: string): Promise<string[]> {
  const layover = createClient({ url, token });
  // @ts-expect-error: a trigger needs a name
  void (() => layover.itineraries.trigger.mutate({ body: 'Go' }));
  const { items } = await layover.itineraries.list.query({});
  return items.map(({ state }) => state);
}
`;

/**
 * What has to be true of an installed package, in order.
 * @param {string} project The folder that it is installed in.
 * @param {string} npm The path of npm's script.
 * @returns {Record<string, () => unknown>}
 */
export function checksOf(project, npm) {
  const modules = join(project, 'node_modules');
  const installed = join(modules, 'layover');
  const factory = join(project, 'factory');
  const { PATH, SystemRoot } = process.env;
  const env = {
    PATH,
    SystemRoot,
    HOME: project,
    TMPDIR: project,
    TEMP: project,
    LAYOVER_DATA_DIR: join(project, 'data'),
  };
  /** @param {string[]} args */
  const node = (...args) =>
    promisify(execFile)(process.execPath, args, { cwd: project, env, timeout, killSignal: 'SIGKILL' });
  /** @param {string} path */
  const read = (path) => readFileSync(join(installed, path), 'utf8');
  const { version, bin } = JSON.parse(read('package.json'));
  /** @param {string[]} args */
  const layover = (...args) =>
    node(join(installed, bin.layover), '-c', join(factory, 'layover.toml'), ...args);
  const files = readdirSync(installed, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(installed, join(parentPath, name)).replaceAll('\\', '/'));

  /** @param {(link: URL) => Promise<void>} use Gets the link that creates the first admin. */
  async function whileServing(use) {
    const serving = layover('serve', '--addr', '127.0.0.1:0');
    const printed = new Promise((resolve) => {
      let text = '';
      serving.child.stderr?.on('data', (chunk) => {
        text += chunk;
        const link = /http\S+\/setup#\S+(?=\s)/.exec(text);
        if (link) resolve(new URL(link[0]));
      });
    });
    try {
      await use(await Promise.race([printed, serving.then(() => assert.fail('It printed no link.'))]));
      await layover('stop');
      await serving;
    } finally {
      serving.child.kill('SIGKILL');
    }
  }

  return {
    async "the command is linked, and has the package's version"() {
      const { stdout } = await node(npm, 'exec', '--no', '--offline', '--', 'layover', '--version');
      assert.equal(stdout.trim(), version);
    },

    'it brings no source, test or build tool'() {
      const own = files.filter((file) => !file.includes('node_modules/'));
      assert.deepEqual(
        own.filter((file) => /^(apps\/\w+\/(src|test)|packages|scripts)\/|\.turbo|\.env$/.test(file)),
        [],
      );
      const bundledOrUnneeded = ['next', 'react', 'drizzle-orm', 'esbuild', 'turbo', '@layover'];
      assert.deepEqual(
        bundledOrUnneeded.filter((name) => existsSync(join(modules, name))),
        [],
      );
    },

    'nothing in it is built for one system'() {
      assert.deepEqual(
        files.filter((file) => /\.(node|dll|dylib|so[.\d]*)$/.test(file)),
        [],
      );
    },

    'no file names the folder that it was built in'() {
      const folders = [resolve(root), JSON.stringify(resolve(root)).slice(1, -1), 'git-clone'];
      assert.deepEqual(
        files.filter((file) => folders.some((folder) => read(file).includes(folder))),
        [],
      );
    },

    'it has the licences of what it bundles'() {
      const notices = read('THIRD-PARTY-LICENSES.txt');
      // esbuild notes in a comment where each module came from.
      const bundled = files
        .filter((file) => /^(apps\/tower|examples\/\w+)\/dist\/.*\.js$/.test(file))
        .flatMap((file) => read(file).match(/(?<=^\/\/ \S*node_modules\/)(@[^/]+\/)?[^/]+/gm) ?? []);
      assert.ok(bundled.includes('commander'));
      const names = new Set([...bundled, 'next', 'react', '@fontsource-variable/jetbrains-mono']);
      assert.deepEqual(
        [...names].filter((name) => !notices.includes(`\n${name} `)),
        [],
      );
      assert.match(read('LICENSE'), /Apache License/);
    },

    async 'it runs a factory on the embedded database'() {
      cpSync(join(installed, 'examples/keyless'), factory, { recursive: true });
      assert.match((await layover('run', 'fix', 'Fix the bug')).stdout, /Fixed isLeapYear on attempt 2/);
    },

    async 'it rehearses'() {
      assert.equal(JSON.parse((await layover('rehearse', 'fix', '--json')).stdout).state, 'finished');
    },

    'its client type-checks, and calls a Tower': () =>
      whileServing(async ({ origin }) => {
        writeFileSync(join(project, 'service.mts'), service);
        // TypeScript is there because tRPC asks for it.
        await node(
          join(modules, 'typescript/bin/tsc'),
          '--strict',
          '--module',
          'nodenext',
          '--target',
          'esnext',
          'service.mts',
        );
        const token = (await layover('tokens', 'create', 'service')).stdout.trim();
        const script =
          'import("./service.mjs").then(({ states }) => states(...process.argv.slice(1))).then(String).then(console.log)';
        assert.equal((await node('-e', script, origin, token)).stdout, 'finished\n');
      }),

    'it serves the console, where the first admin signs in': () =>
      whileServing(async ({ origin, href, hash }) => {
        const page = await (await fetch(href)).text();
        const assets = page.match(/\/_next\/static\/[^"\\]+\.(js|css)/g) ?? [];
        assert.ok(assets.length > 0, page);
        for (const asset of new Set(assets)) assert.equal((await fetch(origin + asset)).status, 200, asset);

        const joined = await fetch(`${origin}/trpc/auth.accept`, {
          method: 'POST',
          headers: { origin, 'content-type': 'application/json' },
          body: JSON.stringify({
            secret: hash.slice(1),
            email: 'admin@example.com',
            password: crypto.randomUUID(),
          }),
        });
        assert.equal(joined.status, 200, await joined.text());
        const cookie = joined.headers
          .getSetCookie()
          .map((line) => line.split(';')[0])
          .join('; ');
        const listed = await fetch(`${origin}/trpc/itineraries.list?input={}`, { headers: { cookie } });
        assert.match(await listed.text(), /"state":"finished"/);
      }),
  };
}
