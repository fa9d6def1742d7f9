import { defineConfig } from 'vitest/config';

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
      project('faults', { ...againstServers, testTimeout: 900_000 }),
    ],
  },
});
