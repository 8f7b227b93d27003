import { addCounts } from './test-counts.mjs';

/** Counts tests for `.ci/run`. In CI a skipped test is a failure. */
export default class CountingReporter {
  /**
   * @param {readonly import('vitest/node').TestModule[]} modules
   * @param {readonly unknown[]} unhandledErrors
   */
  onTestRunEnd(modules, unhandledErrors) {
    let passed = 0;
    let failed = unhandledErrors.length;
    for (const module of modules) {
      const failedBefore = failed;
      for (const test of module.children.allTests()) {
        const { state } = test.result();
        if (state === 'passed') passed++;
        else if (state === 'failed') failed++;
        else if (process.env.CI === 'true') {
          console.error(`Not run, which in CI is a failure: ${test.fullName}`);
          process.exitCode = 1;
          failed++;
        }
      }
      // It could not be loaded, or a hook failed.
      if (module.state() === 'failed' && failed === failedBefore) failed++;
    }
    addCounts(passed, failed);
  }
}
