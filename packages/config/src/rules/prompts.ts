import { basename, resolve } from 'node:path';
import { toolNames } from '@layover/mcp/tools';
import { error, type Problem, quote, suggest, warning } from '../findings.ts';
import { type Include, isIncludeLine, isInside, parseInclude, textOf } from '../includes.ts';
import { limits } from '../limits.ts';
import { flagsFor } from '../lookups.ts';
import { describeWay } from '../reach.ts';
import { missing } from '../read-source.ts';
import type { Rule, Subject } from './rule.ts';

type Place = Problem['at'];

/** What a prompt comes to with every include switched on. */
interface Expansion {
  chars: number;
  /** How many levels of includes lie below it. */
  levels: number;
  /** Where each flag is first tested. */
  flags: Map<string, Place>;
}

const tools = new Set<string>(toolNames);
// A word inside a path or a file's name, such as layover_notes.md, names no tool.
const toolMention = /(?<![\p{L}\p{N}/\\])layover_(?!_|layover_)[a-z][a-z_]*(?![\w*/]|\.\w)/gu;

/** Walks prompts and their includes, each file once, and gathers what is wrong with them. */
function promptWalker({ definition, refused }: Subject, problems: Problem[]) {
  const { source, promptDir } = definition;
  const walked = new Map<string, Expansion>();
  const trail: string[] = [];

  function whyUnusable(file: string): [string, string] | undefined {
    if (!isInside(promptDir, resolve(source.dir, file))) {
      return [`${quote(file)} is outside prompt_dir.`, 'Move the file into prompt_dir.'];
    }
    if (trail.includes(file)) {
      const cycle = [...trail.slice(trail.indexOf(file)), file].join(' → ');
      return [`These includes form a cycle: ${cycle}.`, 'Remove one of them.'];
    }
    if (textOf(source, file) !== undefined) return undefined;
    const { cause, fix } = refused.get(file) ?? missing;
    const folder = basename(promptDir);
    const hint = file.includes(`${folder}/${folder}/`)
      ? `Leave out "${folder}/": the path starts inside prompt_dir.`
      : fix;
    return [`The prompt file ${quote(file)} ${cause}`, hint];
  }

  function walkFile(file: string, at: Place): Expansion | undefined {
    const reason = whyUnusable(file);
    if (reason) problems.push(error(at, ...reason));
    if (reason || walked.has(file)) return walked.get(file);
    trail.push(file);
    walked.set(
      file,
      walkText(textOf(source, file) ?? '', file, (line) => ({ file, line })),
    );
    trail.pop();
    return walked.get(file);
  }

  function follow({ file, flag }: Include, at: Place, into: Expansion): void {
    if (flag !== undefined && !into.flags.has(flag)) into.flags.set(flag, at);
    const below = walkFile(file, at);
    if (!below) return;
    if (below.levels === limits.includeDepth) {
      problems.push(
        error(at, `Includes nest more than ${limits.includeDepth} levels deep from here.`, 'Flatten them.'),
      );
    }
    into.chars += below.chars;
    into.levels = Math.max(into.levels, below.levels + 1);
    for (const [name, place] of below.flags) if (!into.flags.has(name)) into.flags.set(name, place);
  }

  function walkText(text: string, file: string | undefined, placeOf: (line: number) => Place): Expansion {
    const expansion: Expansion = { chars: text.length, levels: 0, flags: new Map() };
    for (const [index, line] of text.split('\n').entries()) {
      if (problems.length > limits.findings) break;
      const include = parseInclude(definition, file, line);
      if (include) follow(include, placeOf(index + 1), expansion);
      else if (isIncludeLine(line)) {
        const fix = 'Write @include FILE, @include(flag) FILE or @include(!flag) FILE.';
        problems.push(error(placeOf(index + 1), 'This @include is incomplete.', fix));
      } else {
        for (const name of new Set(line.match(toolMention))) {
          if (tools.has(name) || problems.length > limits.findings) continue;
          problems.push(error(placeOf(index + 1), `There is no tool ${quote(name)}.`, toolFix(name)));
        }
      }
    }
    return expansion;
  }

  return { walkFile, walkText };
}

const toolFix = (name: string): string =>
  name === 'layover_spawn'
    ? 'Use layover_send, on a route with mode = "spawn".'
    : suggest(name, tools, 'Name another.');

function* undeclaredFlags({ definition, ways }: Subject, agent: string, tested: Map<string, Place>) {
  if (tested.size === 0) return;
  const declared = new Set(
    [null, ...definition.pipelines.keys()].flatMap((scope) => [...flagsFor(definition, scope).keys()]),
  );
  for (const [flag, at] of tested) {
    if (!declared.has(flag)) {
      yield error(at, `There is no flag ${quote(flag)}.`, suggest(flag, declared, 'Declare it in [flags].'), [
        ['flags', flag],
      ]);
      continue;
    }
    const way = ways.find(
      ({ hops, pipeline }) => hops.has(agent) && !flagsFor(definition, pipeline).has(flag),
    );
    if (!way) continue;
    const cause = `The prompt of ${quote(agent)} tests the flag ${quote(flag)}, which ${describeWay(way)} does not declare.`;
    yield error(
      at,
      cause,
      way.pipeline === null ? 'Declare it in [flags].' : 'Declare it in that pipeline, or in [flags].',
    );
  }
}

export const prompts: Rule = function* (subject) {
  const problems: Problem[] = [];
  const { walkFile, walkText } = promptWalker(subject, problems);
  for (const { name, prompt } of subject.definition.agents.values()) {
    const at = ['agents', name, 'file' in prompt ? 'prompt_file' : 'prompt'];
    const expansion =
      'file' in prompt
        ? walkFile(prompt.file, at)
        : walkText(prompt.text, undefined, (line) => [...at, line - 1]);
    yield* problems.splice(0);
    if (!expansion) continue;
    if ('file' in prompt && expansion.chars === 0) {
      yield warning(
        at,
        `The prompt file ${quote(prompt.file)} is empty.`,
        "Write the agent's instructions in it.",
      );
    }
    if (expansion.chars > limits.promptChars) {
      yield error(
        at,
        `With all its includes, the prompt of ${quote(name)} is over the limit of 1 MiB.`,
        'Include less.',
      );
    }
    yield* undeclaredFlags(subject, name, expansion.flags);
  }
};
