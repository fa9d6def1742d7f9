import { expect, onTestFinished, test } from 'vitest';
import { signIn, tokensIn } from '../support/browser-session.js';
import { apiOf, attach, startInstance } from '../support/instance.js';
import { launch, MILEPOST } from '../support/processes.js';

test('sessions outlast a restart, and an operator stays in while MongoDB is away', async () => {
  const first = await startInstance({ args: ['--run', 'api'] });
  onTestFinished(() => first.remove());
  const [token] = tokensIn(first.up.output.stdout);
  const operator = await signIn(first.url, { token });
  const manager = await signIn(first.url, { key: (await first.tenant()).key });
  await first.up.stop();

  const args = [MILEPOST, 'up', '--data', first.dataDir, '--port', '0', '--json', '--run', 'api'];
  const up = await launch(args, /}\n/);
  onTestFinished(() => up.stop());
  const { url, pidOf } = attach(first.dataDir);
  const statusOf = async ({ cookie }) => (await apiOf(url).get('/v1/session', undefined, { cookie })).status;
  expect([await statusOf(operator), await statusOf(manager)]).toEqual([200, 200]);
  const [newToken] = tokensIn(JSON.parse(up.output.stdout).link);
  expect(newToken).not.toBe(token);
  expect((await signIn(url, { token: newToken })).body.role).toBe('operator');
  expect(tokensIn(up.output.stderr)).toEqual([]);

  process.kill(pidOf('mongodb'), 'SIGSTOP');
  try {
    expect(await Promise.all([operator, manager].map(statusOf))).toEqual([200, 503]);
  } finally {
    process.kill(pidOf('mongodb'), 'SIGCONT');
  }
  await expect.poll(() => statusOf(manager), { timeout: 60_000 }).toBe(200);
}, 300_000);
