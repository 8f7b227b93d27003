import {
  type Definition,
  DefinitionError,
  type Finding,
  formatFindings,
  formatPath,
  type KeyPath,
  lineFinder,
  quote,
  readText,
  readToml,
  suggest,
} from '@layover/config';
import type * as z from 'zod';
import { LayoverError } from '../errors.ts';
import {
  messageSchema,
  type ScenarioFile,
  type Step,
  scenarioSchema,
  stepSchema,
} from './scenario-schema.ts';

export interface Scenario extends Omit<ScenarioFile, 'runs'> {
  steps: Map<string, Step[]>;
}

export const noScenario: Scenario = { approvals: 'approve', steps: new Map() };

/** What an agent's stand-in does on its nth run, counting from 1. */
export function stepFor({ steps }: Scenario, agent: string, nth: number): Step {
  let covered = 0;
  for (const step of steps.get(agent) ?? []) {
    covered += step.times ?? 1;
    if (nth <= covered) return step;
  }
  return {};
}

type Problem = { at: KeyPath } & Pick<Finding, 'cause' | 'fix'>;

function problemsOfIssue(issue: z.core.$ZodIssue): Problem[] {
  const at = issue.path as KeyPath;
  if (issue.code !== 'unrecognized_keys')
    return [{ at, cause: `${formatPath(at)} has a wrong value.`, fix: `It must be ${issue.message}.` }];
  const { shape } = at.length === 0 ? scenarioSchema : at.length === 3 ? stepSchema : messageSchema;
  return issue.keys.map((key) => ({
    at: [...at, key],
    cause: `${formatPath([...at, key])} is not a known key.`,
    fix:
      at.length > 0 && Object.hasOwn(scenarioSchema.shape, key)
        ? 'Move it to the top of the file, above the first table.'
        : suggest(key, Object.keys(shape), 'Remove it, or put it under [[runs.AGENT]].'),
  }));
}

function* problemsOfStep({ routes }: Definition, agent: string, step: Step, at: KeyPath): Iterable<Problem> {
  if (step.hang && step.exit !== undefined)
    yield { at: [...at, 'exit'], cause: 'A run that hangs never exits.', fix: 'Remove hang or exit.' };
  if (step.end && step.send?.length)
    yield { at: [...at, 'send'], cause: 'Nothing can be sent after an end.', fix: 'Remove end or send.' };
  const outward = routes.filter(({ from }) => from.includes(agent));
  const receivers = new Set(outward.flatMap(({ to }) => to));
  for (const [index, { to, key }] of (step.send ?? []).entries()) {
    const place = [...at, 'send', index];
    if (!receivers.has(to)) {
      const fix = suggest(to, receivers, 'Add a route, or remove this send.');
      yield { at: place, cause: `No route leads from ${quote(agent)} to ${quote(to)}.`, fix };
    } else if (key && !outward.some((route) => route.mode === 'spawn' && route.to.includes(to))) {
      yield { at: place, cause: `The route to ${quote(to)} does not spawn.`, fix: 'Remove the key.' };
    }
  }
}

function* problemsOfRuns(definition: Definition, { runs }: ScenarioFile): Iterable<Problem> {
  for (const [agent, steps] of Object.entries(runs)) {
    if (!definition.agents.has(agent)) {
      const fix = suggest(agent, definition.agents.keys());
      yield { at: ['runs', agent], cause: `The factory has no agent ${quote(agent)}.`, fix };
      continue;
    }
    for (const [index, step] of steps.entries())
      yield* problemsOfStep(definition, agent, step, ['runs', agent, index]);
  }
}

const shownProblems = 50;

const refusal = (findings: Finding[]) =>
  new LayoverError('invalid', `The scenario is not valid.\n${formatFindings(findings)}`);

function tableOf(file: string, text: string) {
  try {
    return readToml(file, text);
  } catch (error) {
    throw error instanceof DefinitionError ? refusal([error.finding]) : error;
  }
}

/** Reads a scenario, and refuses one that does not fit the factory. */
export function loadScenario(file: string, definition: Definition): Scenario {
  const text = readText(file);
  if (typeof text !== 'string')
    throw new LayoverError('invalid', `The scenario ${file} ${text.cause} ${text.fix}`);
  const { data, error } = scenarioSchema.safeParse(tableOf(file, text));
  const problems = data ? [...problemsOfRuns(definition, data)] : error.issues.flatMap(problemsOfIssue);
  if (data && problems.length === 0)
    return { approvals: data.approvals, reply: data.reply, steps: new Map(Object.entries(data.runs)) };

  const lineOf = lineFinder(text);
  const findings = problems
    .slice(0, shownProblems)
    .map(({ at, ...problem }): Finding => ({ severity: 'error', file, line: lineOf(at), ...problem }));
  throw refusal(findings.sort((a, b) => a.line - b.line));
}
