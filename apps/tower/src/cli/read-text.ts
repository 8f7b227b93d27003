import { LayoverError } from '../errors.ts';

/** All of a stream, or undefined as soon as it has passed `maxBytes`. */
export async function readUpTo(stream: AsyncIterable<Buffer>, maxBytes: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** An argument's text, or all of stdin if it is `-`. */
export async function readText(argument: string): Promise<string> {
  if (argument !== '-') return argument;
  const bytes = await readUpTo(process.stdin, 1024 * 1024);
  if (bytes) return new TextDecoder().decode(bytes);
  throw new LayoverError(
    'too_large',
    'The text on stdin is over the limit of 1 MiB. Put it in a file and give its path.',
  );
}
