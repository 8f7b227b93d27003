import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { startPostgres } from '@layover/db/testing/postgres';
import { Argument, program } from 'commander';
import { crowd } from './parts/crowd.ts';
import { history } from './parts/history.ts';
import { hops } from './parts/hops.ts';
import { idle } from './parts/idle.ts';
import { largeInputs } from './parts/inputs.ts';
import type { Bench } from './support/bench.ts';
import { msOf } from './support/figures.ts';
import { useServer } from './support/postgres.ts';

const parts = { hops, idle, crowd, history, inputs: largeInputs };
type Part = keyof typeof parts;

const options = program
  .name('npm run bench --')
  .description('Measures the built Layover, and prints Markdown.')
  .addArgument(new Argument('[parts...]', 'default: all').choices(Object.keys(parts)))
  .option('--size <share>', 'a share of the full counts, such as 0.2', Number, 1)
  .option('--only <pattern>', 'only the rows whose names match', (text) => new RegExp(text), /(?:)/)
  .option('--postgres <url>', "a local server's superuser; seeded histories are kept there for the next run")
  .option('--against <file>', "another build's layover.js, to measure beside this one in `hops`")
  .option('--profile <folder>', 'write a CPU profile of each Tower there')
  .parse()
  .opts<{ size: number; only: RegExp; postgres?: string; against?: string; profile?: string }>();

// Exit handlers end what was started.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const server = useServer(options.postgres ?? (await startPostgres()).url);
const bench: Bench = {
  server,
  sized: (full) => Math.max(1, Math.round(full * options.size)),
  wants: (name) => options.only.test(name),
  nodeArgs: options.profile ? ['--cpu-prof', `--cpu-prof-dir=${resolve(options.profile)}`] : [],
};
console.log(
  `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}, Postgres ${await server.version()}, size ${options.size}.`,
);
try {
  for (const name of (program.args.length > 0 ? program.args : Object.keys(parts)) as Part[]) {
    const ms = await msOf(() => parts[name](bench, options.against && resolve(options.against)));
    console.error(`\n(${name} took ${Math.round(ms / 1000)} s)`);
  }
} finally {
  await server.close();
}
