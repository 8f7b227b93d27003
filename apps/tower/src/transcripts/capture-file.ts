import { type FileHandle, mkdir, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf } from '../errors.ts';
import { Spool } from './capture-spool.ts';
import { NEWLINE, Tail } from './capture-tail.ts';

const MAX_QUEUED_BYTES = 512 * 1024;

interface FileOptions {
  path: string;
  headBytes: number;
  tailBytes: number;
  onWritten(totalBytes: number): void;
  onError(message: string): void;
}

/**
 * An append-only file that takes the head of a text as it comes, and its tail on closing.
 * A failed write ends the head early; the tail is still tried, as the disk may have room again by then.
 */
export class TranscriptFile {
  readonly #options: FileOptions;
  #handle: FileHandle | undefined;
  /** One fills while the other is being written. */
  #queue = new Spool();
  #batch = new Spool();
  #writing: Promise<void> | undefined;
  #room: number;
  #tail: Tail | undefined;
  #bytes = 0;
  #dropped = 0;
  #endsLine = true;

  constructor(options: FileOptions) {
    this.#options = options;
    this.#room = options.headBytes;
  }

  write(text: string): void {
    const start = this.#queue.length;
    this.#queue.add(text);
    if (this.#tail || this.#queue.length - start > this.#room) {
      const added = this.#queue.bytes.subarray(start);
      const cut = this.#tail ? 0 : added.subarray(0, this.#room).lastIndexOf(NEWLINE) + 1;
      this.#tail ??= new Tail(this.#options.tailBytes);
      this.#tail.add(added.subarray(cut));
      this.#queue.length = start + cut;
    }
    if (this.#queue.length === start) return;
    this.#room -= this.#queue.length - start;
    this.#writing ??= this.#writeQueue();
  }

  /** Something to wait for when the disk is behind. */
  get backlog(): Promise<void> | undefined {
    return this.#queue.length > MAX_QUEUED_BYTES ? this.#writing : undefined;
  }

  async close(): Promise<{ bytes: number; dropped: number }> {
    await this.#writing;
    if (this.#tail) {
      const { kept, lost } = this.#tail.take();
      this.#dropped += lost;
      if (this.#dropped > 0) {
        const marker = `[layover: ${this.#dropped} bytes of output were dropped here]\n`;
        await this.#append(Buffer.from(this.#endsLine ? marker : `\n${marker}`));
      }
      const unwritten = await this.#append(kept);
      this.#dropped += unwritten;
    }
    await this.#handle?.close().catch((error) => this.#fail(error));
    return { bytes: this.#bytes, dropped: this.#dropped };
  }

  async #writeQueue(): Promise<void> {
    while (this.#queue.length > 0) {
      [this.#batch, this.#queue] = [this.#queue, this.#batch];
      this.#queue.length = 0;
      const unwritten = await this.#append(this.#batch.bytes);
      if (unwritten === 0) continue;
      this.#dropped += unwritten + this.#queue.length;
      this.#queue.length = 0;
      this.#tail ??= new Tail(this.#options.tailBytes);
    }
    this.#writing = undefined;
  }

  /** Returns the number of bytes that could not be written. */
  async #append(bytes: Buffer): Promise<number> {
    let done = 0;
    try {
      this.#handle ??= await this.#open();
      while (done < bytes.length) done += (await this.#handle.write(bytes, done)).bytesWritten;
    } catch (error) {
      this.#fail(error);
    }
    if (done > 0) {
      this.#bytes += done;
      this.#endsLine = bytes[done - 1] === NEWLINE;
      this.#options.onWritten(this.#bytes);
    }
    return bytes.length - done;
  }

  async #open(): Promise<FileHandle> {
    await mkdir(dirname(this.#options.path), { recursive: true, mode: 0o700 });
    return open(this.#options.path, 'a', 0o600);
  }

  #fail(error: unknown): void {
    this.#options.onError(`The transcript ${this.#options.path} could not be written: ${messageOf(error)}`);
  }
}
