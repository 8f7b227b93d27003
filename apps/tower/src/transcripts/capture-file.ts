import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../errors.ts';
import { Spool } from './capture-spool.ts';
import { NEWLINE, Tail } from './capture-tail.ts';

/** Each write is done with it before it returns, so all files share it. */
const spool = new Spool();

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
 * Writes are synchronous: one to the page cache costs far less than handing it to a thread.
 */
export class TranscriptFile {
  readonly #options: FileOptions;
  #descriptor: number | undefined;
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
    spool.length = 0;
    spool.add(text);
    const { bytes } = spool;
    const fits = !this.#tail && bytes.length <= this.#room;
    const cut = fits ? bytes.length : this.#tail ? 0 : bytes.subarray(0, this.#room).lastIndexOf(NEWLINE) + 1;
    this.#room -= cut;
    const unwritten = cut > 0 ? this.#append(bytes.subarray(0, cut)) : 0;
    this.#dropped += unwritten;
    if (fits && unwritten === 0) return;
    this.#tail ??= new Tail(this.#options.tailBytes);
    this.#tail.add(bytes.subarray(cut));
  }

  close(): { bytes: number; dropped: number } {
    if (this.#tail) {
      const { kept, lost } = this.#tail.take();
      this.#dropped += lost;
      if (this.#dropped > 0) {
        const marker = `[layover: ${this.#dropped} bytes of output were dropped here]\n`;
        this.#append(Buffer.from(this.#endsLine ? marker : `\n${marker}`));
      }
      const unwritten = this.#append(kept);
      this.#dropped += unwritten;
    }
    try {
      if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    } catch (error) {
      this.#fail(error);
    }
    return { bytes: this.#bytes, dropped: this.#dropped };
  }

  /** Returns the number of bytes that could not be written. */
  #append(bytes: Buffer): number {
    let done = 0;
    try {
      this.#descriptor ??= this.#open();
      while (done < bytes.length) done += writeSync(this.#descriptor, bytes, done);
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

  #open(): number {
    mkdirSync(dirname(this.#options.path), { recursive: true, mode: 0o700 });
    return openSync(this.#options.path, 'a', 0o600);
  }

  #fail(error: unknown): void {
    this.#options.onError(`The transcript ${this.#options.path} could not be written: ${messageOf(error)}`);
  }
}
