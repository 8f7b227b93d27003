import { constants, createWriteStream } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { Masker } from '../transcripts/mask.ts';

/** Masks a file in which a CLI keeps a conversation, so that what one run printed is not sent again by every later one. */
export async function maskRecord(path: string, masker: Masker): Promise<void> {
  const draft = `${path}.masked`;
  const mask = masker.stream();
  await rm(draft, { force: true });
  // The run could write there, so neither name may lead the Tower to another file.
  const record = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  await pipeline(
    record.createReadStream(),
    async function* (chunks: AsyncIterable<Buffer>) {
      for await (const chunk of chunks) yield mask.write(chunk);
      yield mask.end();
    },
    createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true }),
  );
  await rename(draft, path);
}
