import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { messageOf } from '../errors.ts';
import { TranscriptFile } from './capture-file.ts';
import { interleave } from './capture-interleave.ts';
import { splitLines } from './capture-lines.ts';
import type { Masker } from './mask.ts';

const MiB = 1024 * 1024;
export const CAPTURE_LIMITS = { headBytes: 120 * MiB, tailBytes: 8 * MiB, lineBytes: 4 * MiB };

/** Small slices keep short what survives a garbage collection, and with that the heap. */
const SLICE_BYTES = 8 * 1024;
/** How long one stream may keep the event loop. */
const TURN_MS = 2;

type StreamName = 'stdout' | 'stderr';

export interface CaptureOptions {
  stdout: Readable;
  stderr: Readable;
  /** A new file. It and its folder are made on the first output. */
  path: string;
  masker: Masker;
  /** Gets every line within the size limit, masked and without its ending, also those the file drops. */
  onLine(line: string, stream: StreamName): void;
  onActivity(): void;
  /** The file can now be read up to this size. */
  onWritten?(totalBytes: number): void;
  limits?: Partial<typeof CAPTURE_LIMITS>;
}

export interface Capture {
  /** The size of the file. */
  bytes: number;
  /** Bytes of output that are not in the file. */
  dropped: number;
  /** The first thing that went wrong with the file, a stream or a callback. Reading went on regardless. */
  error?: string;
}

/** Streams a process's masked output to a file. Resolves when both streams have ended, and never rejects. */
export async function captureOutput(options: CaptureOptions): Promise<Capture> {
  const { headBytes, tailBytes, lineBytes } = { ...CAPTURE_LIMITS, ...options.limits };
  let error: string | undefined;
  const onError = (message: string) => {
    error ??= message;
  };
  const guard =
    <T>(callback: (value: T) => void) =>
    (value: T) => {
      try {
        callback(value);
      } catch (thrown) {
        onError(`Output could not be processed: ${messageOf(thrown)}`);
      }
    };

  const onWritten = guard((total: number) => options.onWritten?.(total));
  const onActivity = guard<void>(() => options.onActivity());
  const file = new TranscriptFile({ path: options.path, headBytes, tailBytes, onWritten, onError });
  const merged = interleave((text) => file.write(text));

  async function read(name: StreamName) {
    const mask = options.masker.stream();
    const toFile = merged.source();
    const onLine = guard((line: string) => options.onLine(line, name));
    const lines = splitLines(lineBytes, onLine);
    const take = (text: string) => {
      toFile(text);
      lines.write(text);
    };
    const takeBytes = guard((bytes: Buffer) => take(mask.write(bytes)));
    const stream = options[name];
    let busyMs = 0;
    let feeding: Promise<void> | undefined;

    async function feed(bytes: Buffer) {
      for (let at = 0; at < bytes.length; at += SLICE_BYTES) {
        const began = performance.now();
        takeBytes(bytes.subarray(at, at + SLICE_BYTES));
        busyMs += performance.now() - began;
        if (busyMs > TURN_MS) {
          stream.pause();
          await setImmediate();
          busyMs = 0;
        }
      }
      if (stream.isPaused()) stream.resume();
    }

    // An async iterator's promises would wait for each line for long enough to fill the old heap.
    stream.on('data', (chunk: Buffer | string) => {
      onActivity();
      feeding = feed(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
    });
    await finished(stream).catch((thrown) =>
      onError(`The run's ${name} could not be read: ${messageOf(thrown)}`),
    );
    await feeding;
    take(mask.end());
    lines.end();
  }

  await Promise.all([read('stdout'), read('stderr')]);
  merged.end();
  const sizes = file.close();
  return error === undefined ? sizes : { ...sizes, error };
}
