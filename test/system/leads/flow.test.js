import { Webhook } from 'standardwebhooks';
import { expect, inject, onTestFinished, test } from 'vitest';
import { attach } from '../../support/instance.js';
import { leadsTenant } from '../../support/leads.js';
import { startPartner } from '../../support/partner.js';

const instance = attach(inject('dataDir'));

test('a signed lead is stored with its ad, and reaches the partner signed', async () => {
  const { api, create, post, read, trail } = await leadsTenant(instance);
  const partner = await startPartner();
  onTestFinished(partner.stop);
  const { secret } = await create('/v1/partners', { name: 'crm', url: partner.url });
  await api.put('/v1/ads', [{ id: 'a1', dealer: 'd1', title: 'Volvo V60', price: 18_500 }]);

  const sent = { id: 'l1', dealer: 'd1', ad: 'a1', name: 'buyer-17', colour: 'red' };
  const { status, body } = await post(sent);
  expect(status).toBe(202);
  await instance.settled();

  const lead = { id: body.id, externalId: 'l1', dealer: 'd1', adDetails: { title: 'Volvo V60' } };
  expect(partner.accepted).toHaveLength(1);
  const [delivery] = partner.accepted;
  expect(new Webhook(secret).verify(delivery.body, delivery.headers)).toMatchObject(lead);
  expect(await read(body.id)).toMatchObject({ ...lead, raw: JSON.stringify(sent), status: 'new' });
  expect(await trail(body.id)).toMatchObject({
    enriched: { outcome: 'found' },
    partners: [{ name: 'crm', state: 'sent' }],
    notice: { state: 'skipped' },
  });
});
