export const NEWLINE = 0x0a;

const isInsideCharacter = (byte = 0) => (byte & 0xc0) === 0x80;

/** Keeps the last `size` bytes that it is given. */
export class Tail {
  readonly #ring: Buffer;
  #total = 0;

  constructor(size: number) {
    this.#ring = Buffer.allocUnsafe(size);
  }

  add(bytes: Buffer): void {
    const size = this.#ring.length;
    const kept = bytes.subarray(Math.max(0, bytes.length - size));
    this.#total += bytes.length;
    if (kept.length === 0) return;
    const copied = kept.copy(this.#ring, (this.#total - kept.length) % size);
    kept.copy(this.#ring, 0, copied);
  }

  /** If anything was lost, what is kept starts with a whole line where there is one. */
  take(): { kept: Buffer; lost: number } {
    const ring = this.#ring;
    if (this.#total <= ring.length) return { kept: ring.subarray(0, this.#total), lost: 0 };
    const oldest = this.#total % ring.length;
    // Three reversals rotate the ring in place.
    for (const part of [ring.subarray(0, oldest), ring.subarray(oldest), ring]) part.reverse();
    let start = ring.subarray(0, -1).indexOf(NEWLINE) + 1;
    while (isInsideCharacter(ring[start])) start++;
    const kept = ring.subarray(start);
    return { kept, lost: this.#total - kept.length };
  }
}
