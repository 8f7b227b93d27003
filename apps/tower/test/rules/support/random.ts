/** A small seeded generator (xorshift32), so that a failing seed can be played again. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1) || 1;
    for (let warmUp = 0; warmUp < 4; warmUp++) this.next();
  }

  next(): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  int = (least: number, most: number) => least + Math.floor(this.next() * (most - least + 1));
  chance = (odds: number) => this.next() < odds;
  pick = <T>(items: readonly T[]): T => items[this.int(0, items.length - 1)];

  some = <T>(items: readonly T[], count: number): T[] => {
    const left = [...items];
    return Array.from(
      { length: Math.min(count, left.length) },
      () => left.splice(this.int(0, left.length - 1), 1)[0],
    );
  };
}
