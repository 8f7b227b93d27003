import { appendFileSync } from 'node:fs';

/**
 * Adds to the total that `.ci/run` prints. Anywhere else it does nothing.
 * @param {number} passed
 * @param {number} failed
 * @param {string} [account] What failed. It is printed again at the end, where a log that was cut still has it.
 */
export function addCounts(passed, failed, account = '') {
  const file = process.env.LAYOVER_TEST_COUNTS;
  if (file) appendFileSync(file, `${passed} ${failed}\n${account.replace(/^(?=.)/gm, '| ')}\n`);
}
