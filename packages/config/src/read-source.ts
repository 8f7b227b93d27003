import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { Source } from './definition.ts';
import { DefinitionError, type Finding } from './findings.ts';
import { isInside, parseInclude } from './includes.ts';
import { limits } from './limits.ts';
import { type Draft, draftDefinition } from './parse.ts';

/** Why a file on disk was left out of a source. The cause continues a sentence that begins with its name. */
export type Refusal = Pick<Finding, 'cause' | 'fix'>;

export const missing: Refusal = { cause: 'does not exist.', fix: 'Create it, or correct the path.' };

const refusals = new Map<string | undefined, Refusal>([
  ['ENOENT', missing],
  ['EACCES', { cause: 'may not be read.', fix: 'Change its permissions.' }],
  ['ERR_ENCODING_INVALID_ENCODED_DATA', { cause: 'is not UTF-8 text.', fix: 'Save it as UTF-8.' }],
]);

export function readText(path: string, promptDir?: string): string | Refusal {
  try {
    if (promptDir && !isInside(realpathSync(promptDir), realpathSync(path))) {
      return {
        cause: 'leads outside prompt_dir through a symbolic link.',
        fix: 'Copy the file into prompt_dir.',
      };
    }
    const stats = statSync(path);
    if (!stats.isFile()) return { cause: 'is not a file.', fix: 'Give the path of a file.' };
    if (stats.size > limits.fileBytes) return { cause: 'is over the limit of 1 MiB.', fix: 'Shorten it.' };
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path)).replace(/\r\n?/g, '\n');
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    return refusals.get(code) ?? { cause: `cannot be read (${code}).`, fix: 'Check the path.' };
  }
}

/** Adds to the source every prompt file that an agent can reach, and says why any was left out. */
export function readPrompts({ definition }: Draft): Map<string, Refusal> {
  const { source, promptDir } = definition;
  const refused = new Map<string, Refusal>();
  const includedBy = (text: string, from?: string) =>
    text.split('\n').flatMap((line) => parseInclude(definition, from, line)?.file ?? []);
  const wanted = new Set(
    [...definition.agents.values()].flatMap(({ prompt }) =>
      'file' in prompt ? prompt.file : includedBy(prompt.text),
    ),
  );
  const texts = new Map(Object.entries(source.files));
  let size = 0;
  for (const file of wanted) {
    // Validation refuses a source that is past its limits, so the rest need not be read.
    if (texts.size > limits.files || size > limits.sourceBytes) break;
    const path = resolve(source.dir, file);
    if (!isInside(promptDir, path)) continue;
    const text = readText(path, promptDir);
    if (typeof text !== 'string') {
      refused.set(file, text);
      continue;
    }
    texts.set(file, text);
    size += text.length;
    for (const included of includedBy(text, file)) wanted.add(included);
  }
  source.files = Object.fromEntries(texts);
  return refused;
}

/** A source that holds the factory's file alone. */
export function readMain(path: string): Source {
  const main = basename(resolve(path));
  const text = readText(path);
  if (typeof text === 'string') return { dir: dirname(resolve(path)), main, files: { [main]: text } };
  const isMissing = text === missing;
  const fix = isMissing ? 'Run `layover init` to write one, or name another with --config.' : text.fix;
  throw new DefinitionError(main, 1, `${resolve(path)} ${text.cause}`, fix);
}

/**
 * Reads a factory's file and every prompt file that it can reach under any flag. A prompt file that cannot
 * be read, or lies outside `prompt_dir`, is left out. Throws if the factory's file is not TOML.
 */
export function readSource(path: string): Source {
  const source = readMain(path);
  readPrompts(draftDefinition(source));
  return source;
}
