import { createHash, randomBytes, randomInt } from 'node:crypto';

let lastTime = 0;
let counter = 0;

/** An id such as `run_mxk3f0a17c9q2z0b`. Ids sort by age, which lists and the queue rely on. */
export function newId(prefix: string): string {
  const time = Math.max(Date.now(), lastTime);
  counter = time === lastTime ? counter + 1 : randomInt(36 ** 8 / 2);
  lastTime = time;
  return `${prefix}_${time.toString(36)}${counter.toString(36).padStart(8, '0')}`;
}

export const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

export const newToken = (prefix: string): string => `${prefix}_${randomBytes(32).toString('base64url')}`;

export const timeOfId = (id: string): number => Number.parseInt(id.slice(id.indexOf('_') + 1, -8), 36);
