import { expect, inject, test } from 'vitest';
import { courierTenant } from '../../support/courier.js';
import { attach } from '../../support/instance.js';

test('a channel with no provider is skipped, with that reason', async () => {
  const tenant = await courierTenant(attach(inject('dataDir')), 1);
  const id = await tenant.send({ channels: ['sms'] });
  expect(await tenant.done(id)).toMatchObject({ sms: { skipped: 1 } });
  expect(await tenant.answers(id)).toEqual(['no sms provider is set up']);
});
