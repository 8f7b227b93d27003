import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { readSource } from '@layover/config';
import { parse, stringify } from 'smol-toml';
import type { TowerOptions } from '../../src/tower.ts';
import { gitHubHeaders, post, serve } from '../events/support.ts';
import { startFactory } from '../support/tower.ts';
import { anonymous, commit, createScratch, git, userGit } from '../workspaces/support.ts';

export const examples = fileURLToPath(new URL('../../../../examples', import.meta.url));
export const secret = 'the webhook secret';

const documented: { name: string; examples: any[] }[] = createRequire(import.meta.url)(
  '@octokit/webhooks-examples',
);

/** GitHub's own example of an event, from Octokit's collection. */
export const eventLike = (name: string, action?: string) =>
  structuredClone(
    documented.find((each) => each.name === name)!.examples.find((each) => each.action === action),
  );

/** A bare repository, a clone of it for the Tower, and as much of GitHub's REST API as lists and opens pull requests. */
export async function startGitHub() {
  const scratch = createScratch();
  const author = scratch.repository('author', { 'app.txt': 'one\n' });
  const [bare, clone] = ['origin.git', 'clone'].map((name) => join(scratch.dir, name)) as [string, string];
  git(scratch.dir, 'clone', '-q', '--bare', author, bare);
  git(scratch.dir, 'clone', '-q', bare, clone);
  const { repository } = eventLike('issues', 'labeled');
  const template = eventLike('pull_request', 'opened').pull_request;
  const pulls: any[] = [];

  function setPull(number: number, ref: string, sha: string, more: object = {}) {
    const head = { ...template.head, ref, sha, repo: repository };
    pulls[number - 1] = { ...template, number, head, draft: false, author_association: 'MEMBER', ...more };
    return pulls[number - 1];
  }
  const api = await serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://github');
    if (!/^\/repos\/[^/]+\/[^/]+\/pulls$/.test(pathname)) return void response.writeHead(404).end();
    if (request.method === 'POST') {
      const { head, title } = (await json(request)) as any;
      const pull = setPull(pulls.length + 1, head, git(bare, 'rev-parse', head), { title });
      git(bare, 'symbolic-ref', `refs/pull/${pull.number}/head`, `refs/heads/${head}`);
      return void response.writeHead(201).end(JSON.stringify(pull));
    }
    const [size, page] = [Number(searchParams.get('per_page') ?? 30), Number(searchParams.get('page') ?? 1)];
    response.end(JSON.stringify(pulls.slice((page - 1) * size, page * size)));
  });

  return {
    ...{ url: api.url, bare, clone, repository, pulls },
    /** Pushes a commit to a pull request from a fork, so that only `refs/pull` has it. */
    pushTo(number: number, text: string, more?: object): string {
      const sha = commit(author, { 'app.txt': text }, userGit);
      git(author, 'push', '-qf', bare, `HEAD:refs/pull/${number}/head`);
      setPull(number, `change-${number}`, sha, more);
      return sha;
    },
    deliver(url: string, name: string, event: object) {
      const body = JSON.stringify(event);
      return post(url, body, gitHubHeaders(secret, name, body));
    },
    async [Symbol.asyncDispose]() {
      api[Symbol.dispose]();
      await scratch[Symbol.asyncDispose]();
    },
  };
}

/** Serves an example from `folder`. Only its runners are changed: each becomes a puppet that costs what it says. */
export async function serveExample(name: string, folder: string, options: Partial<TowerOptions> = {}) {
  const placeholder = { layover: `name = "${name}"`, agents: { nobody: 'entry = true' } };
  const factory = await startFactory('server', placeholder, {
    ...options,
    env: { ...anonymous, ...options.env },
  });
  cpSync(join(examples, name), folder, { recursive: true });
  const config = join(folder, 'layover.toml');
  const file: any = parse(readFileSync(config, 'utf8'));
  for (const runner of Object.keys(file.runners))
    file.runners[runner] = (parse(factory.puppets.runners) as any).runners.paid;
  writeFileSync(config, stringify(file));
  await factory.restart({ factory: { source: readSource(config) } });
  return factory;
}
