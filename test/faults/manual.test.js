import { beforeAll, test } from 'vitest';
import { startInstance } from '../support/instance.js';
import { runExamples } from '../support/manual/examples.js';
import { APART, GIVEN } from '../support/manual/given.js';
import { pageAt } from '../support/manual/pages.js';

let instance;

beforeAll(async () => {
  instance = await startInstance({ env: { MILEPOST_ALLOW_HOSTS: '127.0.0.1', LOG_LEVEL: 'warn' } });
  return () => instance.remove();
});

test.each(APART)('the examples of %s work', (path) => runExamples(pageAt(path), instance, GIVEN[path]));
