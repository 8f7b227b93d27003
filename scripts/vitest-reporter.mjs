import { addCounts } from './test-counts.mjs';

/**
 * @param {string} name
 * @param {readonly { message?: string, stack?: string, diff?: string }[]} [errors]
 */
function account(name, errors = []) {
  const parts = errors.flatMap(({ message, stack, diff }) => [stack ?? message, diff]);
  return [name, ...parts.map((part) => part?.slice(0, 1500))].join('\n');
}

/** Counts tests for `.ci/run`. In CI a skipped test is a failure. */
export default class CountingReporter {
  /**
   * @param {readonly import('vitest/node').TestModule[]} modules
   * @param {readonly import('vitest').SerializedError[]} unhandledErrors
   */
  onTestRunEnd(modules, unhandledErrors) {
    let passed = 0;
    const failures = unhandledErrors.map((error) => account('Outside any test', [error]));
    for (const module of modules) {
      const failedBefore = failures.length;
      for (const test of module.children.allTests()) {
        const { state, errors } = test.result();
        if (state === 'passed') passed++;
        else if (state === 'failed') failures.push(account(test.fullName, errors));
        else if (process.env.CI === 'true') {
          failures.push(`Not run, which in CI is a failure: ${test.fullName}`);
          console.error(failures.at(-1));
          process.exitCode = 1;
        }
      }
      // It could not be loaded, or a hook failed.
      if (module.state() === 'failed' && failures.length === failedBefore)
        failures.push(account(module.moduleId, module.errors()));
    }
    addCounts(passed, failures.length, failures.join('\n'));
  }
}
