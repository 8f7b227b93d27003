import { parentPort } from 'node:worker_threads';
import { checkSource, DefinitionError, explain, parseDefinition, type Source } from '@layover/config';
import { diffSources } from '@layover/config/diff';

const jobs = {
  check(source: Source) {
    const { definition, findings } = checkSource(source);
    return { findings, valid: definition && { name: definition.name, source } };
  },
  diff: ([before, after]: [Source, Source]) => diffSources(before, after),
  explain: (source: Source) => explain(parseDefinition(source)),
};

export type Jobs = typeof jobs;
export type Reply = { result: unknown } | { unreadable: DefinitionError['finding'] };

parentPort?.on('message', ({ job, input }: { job: keyof Jobs; input: never }) => {
  try {
    parentPort?.postMessage({ result: jobs[job](input) } satisfies Reply);
  } catch (error) {
    if (!(error instanceof DefinitionError)) throw error;
    parentPort?.postMessage({ unreadable: error.finding } satisfies Reply);
  }
});
