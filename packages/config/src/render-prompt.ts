import type { Definition } from './definition.ts';
import { DefinitionError, quote, suggest } from './findings.ts';
import { parseInclude, textOf } from './includes.ts';
import { limits } from './limits.ts';

/** An agent's instructions with their includes expanded. A flag left out has its factory-wide default. */
export function renderPrompt(
  definition: Definition,
  agentName: string,
  flags: Record<string, boolean>,
): string {
  const { source, agents } = definition;
  const refuse = (
    file: string | undefined,
    cause: string,
    fix = 'Run `layover validate` to find the line.',
  ) => new DefinitionError(file ?? source.main, 1, cause, fix);
  const isOn = (flag: string) =>
    (Object.hasOwn(flags, flag) ? flags[flag] : definition.flags.get(flag)?.default) ?? false;
  // Each file is expanded once, so that includes which multiply cost no more than their result.
  const expanded = new Map<string, string>();

  function expandFile(file: string, depth: number): string {
    const text = textOf(source, file);
    if (text === undefined) throw refuse(file, 'This prompt file is missing.');
    if (depth > limits.includeDepth)
      throw refuse(file, `Includes nest more than ${limits.includeDepth} deep.`);
    const result = expanded.get(file) ?? expand(text, file, depth);
    expanded.set(file, result);
    return result;
  }

  function expand(text: string, file: string | undefined, depth: number): string {
    let result = '';
    for (const line of text.split(/(?<=\n)/)) {
      const include = parseInclude(definition, file, line);
      if (!include) result += line;
      else if (include.flag === undefined || isOn(include.flag) !== include.negated) {
        const part = expandFile(include.file, depth + 1);
        result += part === '' || part.endsWith('\n') ? part : `${part}\n`;
      }
      if (result.length > limits.promptChars) throw refuse(file, 'This prompt expands to more than 1 MiB.');
    }
    return result;
  }

  const prompt = agents.get(agentName)?.prompt;
  if (!prompt) {
    const fix = suggest(agentName, agents.keys(), 'Name another.');
    throw refuse(undefined, `There is no agent ${quote(agentName)}.`, fix);
  }
  return 'file' in prompt ? expandFile(prompt.file, 0) : expand(prompt.text, undefined, 0);
}
