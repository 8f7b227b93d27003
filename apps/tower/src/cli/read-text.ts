import { LayoverError } from '../errors.ts';

const maxBytes = 1024 * 1024;

/** An argument's text, or all of stdin if it is `-`. */
export async function readText(argument: string): Promise<string> {
  if (argument !== '-') return argument;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > maxBytes) {
      throw new LayoverError(
        'too_large',
        'The text on stdin is over the limit of 1 MiB. Put it in a file and give its path.',
      );
    }
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
