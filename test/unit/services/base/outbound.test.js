import { expect, onTestFinished, test } from 'vitest';
import { NoAnswerError, Outbound } from '../../../../services/base/http/outbound.ts';
import { startPartner } from '../../../support/partner.js';

async function setUp(answer) {
  const partner = await startPartner(answer);
  const outbound = new Outbound();
  onTestFinished(() => outbound.close().then(partner.stop));
  return { partner, post: (options) => outbound.request({ method: 'POST', url: partner.url, ...options }) };
}

test('a request that cannot start in time is never written', async () => {
  const { partner, post } = await setUp();
  await expect(post({ body: 'late', startBy: Date.now() - 1 })).rejects.toThrow('could not start in time');
  await post({ body: 'in time', startBy: Date.now() + 60_000 });
  expect(partner.requests.map(({ body }) => body)).toEqual(['in time']);
});

test('a timeout can be told from other failures', async () => {
  const { post } = await setUp(() => new Promise(() => {}));
  await expect(post({ timeoutMs: 20 })).rejects.toBeInstanceOf(NoAnswerError);
});
