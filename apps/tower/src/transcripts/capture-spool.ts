/** Text as bytes, in one buffer that is used again and again. Under a flood, dead buffers outrun the collector. */
export class Spool {
  #buffer = Buffer.alloc(0);
  /** Lower it to drop what was added last. */
  length = 0;

  get bytes(): Buffer {
    return this.#buffer.subarray(0, this.length);
  }

  add(text: string): void {
    const end = this.length + Buffer.byteLength(text);
    if (end > this.#buffer.length) {
      const larger = Buffer.allocUnsafeSlow(end * 2);
      this.bytes.copy(larger);
      this.#buffer = larger;
    }
    this.#buffer.write(text, this.length);
    this.length = end;
  }
}
