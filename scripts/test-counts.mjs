import { appendFileSync } from 'node:fs';

/**
 * Adds to the total that `.ci/run` prints. Anywhere else it does nothing.
 * @param {number} passed
 * @param {number} failed
 */
export function addCounts(passed, failed) {
  const file = process.env.LAYOVER_TEST_COUNTS;
  if (file) appendFileSync(file, `${passed} ${failed}\n`);
}
