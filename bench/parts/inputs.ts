import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Bench, newFolder, until } from '../support/bench.ts';
import { writeFactory } from '../support/factory.ts';
import { figure, interleaved, median, msOf, printTable, times } from '../support/figures.ts';
import { talkers } from '../support/talkers.ts';
import { type BenchTower, callTool, repeat, startTower } from '../support/tower.ts';

/** Each input is tried at its full size and at this share of it. */
const smallShare = 1 / 10;

type Uses = Record<string, () => Promise<unknown>>;

interface Input {
  unit: string;
  size: number;
  /** What it adds to the factory's file. */
  toml?(size: number): string;
  /** Brings a Tower to that size, and gives what to time. `call` calls a tool as a live run of `ping`. */
  prepare(
    tower: BenchTower,
    size: number,
    call: (name: string, input?: object) => Promise<string>,
  ): Promise<Uses>;
}

async function work({ api }: BenchTower, name: string): Promise<void> {
  const { itineraryId } = await api.itineraries.trigger.mutate({ name, body: 'Work.' });
  const isDone = async () => {
    const { state, detail } = await api.itineraries.show.query({ id: itineraryId as string });
    if (state !== 'working' && state !== 'finished') throw new Error(`${name} is ${state}: ${detail}`);
    return state === 'finished';
  };
  await until(`${name} to finish`, isDone, 10);
}

const word = () => randomBytes(7).reduce((text, byte) => text + 'bcdfghjklmnpqrstvwxz'[byte % 20], '');
const lesson = () => `Run ${word()} before ${word()}, because ${word()} needs ${word()}.`;

function repositoryOf(files: number): string {
  const folder = newFolder();
  for (let n = 0; n < files; n++) {
    mkdirSync(join(folder, `part-${Math.floor(n / 100)}`), { recursive: true });
    writeFileSync(join(folder, `part-${Math.floor(n / 100)}`, `${n}.txt`), `${n % 1000}\n`.repeat(50));
  }
  const settings = ['-c', 'user.name=Bench', '-c', 'user.email=bench@localhost', '-c', 'gc.auto=0'];
  for (const command of ['init -q', 'add .', 'commit -qm Start'])
    execFileSync('git', [...settings, ...command.split(' ')], { cwd: folder });
  return folder;
}

const agent = (name: string, more = '') =>
  `[agents.${name}]\ndescription = "Works."\nprompt = "Work."\nrunner = "edit"\nentry = true\n${more}\n`;
const editRunner = '[runners.edit]\ncommand = ["sh", "-c", "echo $LAYOVER_RUN_ID >edited"]\ncost = "none"\n';

const inputs: Input[] = [
  {
    unit: 'agents',
    size: 200,
    toml: (size) =>
      Array.from({ length: size }, (_, n) => {
        const next = [1, 2, 3].map((step) => `a${(n + step) % size}`);
        const routes = `[[routes]]\nfrom = "ping"\nto = "a${n}"\n[[routes]]\nfrom = "a${n}"\nto = ${JSON.stringify(next)}`;
        return agent(`a${n}`, routes);
      }).join(''),
    prepare: async (tower, _, call) => ({
      '`layover validate`': () => tower.cli('validate'),
      '`layover explain`': () => tower.cli('explain'),
      '`layover push`': () => tower.cli('push'),
      '`versions.show`': () => tower.api.versions.show.query(),
      '`versions.graph`': () => tower.api.versions.graph.query(),
      '`versions.diff`': () => tower.api.versions.diff.query(),
      '`agents.list`': () => tower.api.agents.list.query(),
      '`layover_peers`': () => call('layover_peers'),
      'A run': () => work(tower, 'a0'),
    }),
  },
  {
    unit: 'kB of memory',
    size: 10_000,
    async prepare({ api, cli }, size, call) {
      const file = join(newFolder(), 'memory.md');
      writeFileSync(
        file,
        Array.from({ length: size * 20 }, lesson)
          .join('\n')
          .slice(0, size * 1000),
      );
      const edit = async () => {
        const basedOn = (await api.memory.history.query({ agent: 'ping', limit: 1 })).items[0]?.revision ?? 0;
        await api.memory.edit.mutate({ agent: 'ping', text: lesson() + readFileSync(file, 'utf8'), basedOn });
      };
      return {
        '`memory.edit`': edit,
        '`memory.show`': () => api.memory.show.query({ agent: 'ping' }),
        '`layover memory export`': () => cli('memory', 'export', 'ping'),
        '`layover_memory_read`': () => call('layover_memory_read'),
        '`layover_memory_write`': () => call('layover_memory_write', { text: lesson() }),
      };
    },
  },
  {
    unit: 'learnings',
    size: 5000,
    async prepare({ api, cli }, size, call) {
      const learn = () => call('layover_learn', { text: lesson() });
      await repeat(size, learn);
      return {
        '`layover_learn`': learn,
        '`learnings.list`': () => api.learnings.list.query(),
        '`agents.list`': () => api.agents.list.query(),
        '`layover learnings`': () => cli('learnings'),
      };
    },
  },
  {
    unit: 'files',
    size: 50_000,
    toml(size) {
      const workDir = `work_dir = ${JSON.stringify(repositoryOf(size))}`;
      return agent('writer', `${workDir}\naccess = "read-write"`) + agent('reader', workDir);
    },
    prepare: async (tower) => ({
      'A run that writes, with its tree saved': () => work(tower, 'writer'),
      'A run that reads, in a snapshot': () => work(tower, 'reader'),
    }),
  },
];

async function prepared(bench: Bench, { toml, prepare }: Input, size: number) {
  const { command, start } = talkers();
  const factory = writeFactory({ slots: 16, command, more: editRunner + (toml?.(size) ?? '') });
  const tower = await startTower(bench, { factory, databaseUrl: await bench.server.newDatabase() });
  const [run] = await start(tower, 1);
  const uses = await prepare(tower, size, (name, input) =>
    callTool(tower.url, run?.token ?? '', name, input),
  );
  return { ...tower, uses };
}

/** Features on a small input and on one ten times as large. Linear growth shows as 10× at most. */
export async function largeInputs(bench: Bench): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const input of inputs.filter(({ unit }) => bench.wants(unit))) {
    const size = bench.sized(input.size);
    await using small = await prepared(bench, input, Math.ceil(size * smallShare));
    await using large = await prepared(bench, input, size);
    for (const name of Object.keys(small.uses)) {
      const samples = await interleaved(4, [small, large], ({ uses }) => msOf(() => uses[name]?.()));
      const [smallMs = 0, largeMs = 0] = samples.map((each) => median(each.slice(1)));
      const first = samples[1]?.[0] ?? 0;
      rows.push([`${figure(size)} ${input.unit}`, name, smallMs, largeMs, times(largeMs / smallMs), first]);
    }
  }
  printTable('Large inputs: p50 ms.', ['Input', '', 'A tenth', 'All', 'Ratio', 'All, the first time'], rows);
}
