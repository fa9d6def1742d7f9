import { defineConfig } from 'vitest/config';

// The tests' brokers live too briefly for Java's optimising compiler to earn its processor time.
process.env.JAVA_TOOL_OPTIONS ??= '-XX:TieredStopAtLevel=1';

const project = (name, test) => ({ test: { name, include: [`test/${name}/**/*.test.js`], ...test } });
const againstServers = {
  testTimeout: 120_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: 60_000, interval: 50 } },
  fileParallelism: false,
};

export default defineConfig({
  test: {
    projects: [
      project('unit', { testTimeout: 30_000 }),
      project('system', { ...againstServers, globalSetup: 'test/support/shared-instance.js' }),
      project('browser', {
        ...againstServers,
        globalSetup: ['test/support/chromium.js', 'test/support/shared-instance.js'],
      }),
      project('faults', { ...againstServers, testTimeout: 900_000 }),
    ],
  },
});
