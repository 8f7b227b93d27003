import { loadavg } from 'node:os';

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * share) - 1)] ?? Number.NaN;
}

export const median = (values: number[]): number => percentile(values, 0.5);

export const figure = (value: number): string =>
  value.toLocaleString('en', {
    maximumSignificantDigits: value < 10 ? 2 : Math.max(3, value.toFixed().length),
  });

export const spread = (values: number[]): string =>
  `${figure(median(values))} / ${figure(percentile(values, 0.99))}`;

export const times = (ratio: number): string => `${ratio.toFixed(2)}×`;

export function printTable(title: string, head: string[], rows: (string | number)[][]): void {
  const line = (cells: (string | number)[]) =>
    `| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`;
  const rule = head.map((_, column) => (column === 0 ? '---' : '--:'));
  const table = [head, rule, ...rows].map(line).join('\n');
  console.log(`\n${title} Load average: ${loadavg()[0]?.toFixed(1)}.\n\n${table}`);
}

export async function msOf(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Samples each subject in turn, so that a change in the machine's load falls on all of them alike. */
export async function interleaved<Subject, Sample>(
  rounds: number,
  subjects: Subject[],
  take: (subject: Subject, round: number) => Promise<Sample>,
): Promise<Sample[][]> {
  const samples = subjects.map((): Sample[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, subject] of subjects.entries()) samples[index]?.push(await take(subject, round));
  }
  return samples;
}
