import { expect, onTestFinished, test } from 'vitest';
import { doctorOn } from '../support/clusters/checks.js';
import { startInstance } from '../support/instance.js';

test('the doctor names a MongoDB that hangs, and services that are down, and still checks the rest', async () => {
  const instance = await startInstance();
  onTestFinished(() => instance.remove());
  async function whileFrozen(pid) {
    process.kill(pid, 'SIGSTOP');
    return doctorOn({}, ['--data', instance.dataDir]).finally(() => process.kill(pid, 'SIGCONT'));
  }

  const withoutMongodb = await whileFrozen(instance.pidOf('mongodb'));
  expect(withoutMongodb.failures).toMatch(/^connections mongodb: MongoDB is unavailable[^\n]*$/);
  expect(withoutMongodb.stateOf('topics', 'kafka')).toBe('ok');

  const withoutApi = await whileFrozen((await instance.up.children('milepost api'))[0]);
  expect(withoutApi.failures).toMatch(/^connections services: Cannot reach[^\n]*$/);
  expect([withoutApi.stateOf('topics', 'kafka'), withoutApi.stateOf('rights', 'mongodb')]).toEqual([
    'ok',
    'ok',
  ]);

  await instance.up.stop();
  const { failures } = await doctorOn({}, ['--data', instance.dataDir]);
  expect(failures.match(/^connections \w+/gm)).toEqual([
    'connections services',
    'connections kafka',
    'connections mongodb',
  ]);
});
