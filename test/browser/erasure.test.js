import { expect, inject, test } from 'vitest';
import { checkLooks, follow, openConsole, press, sees } from '../support/browser.js';
import { attach } from '../support/instance.js';
import { leadsTenant } from '../support/leads.js';

const instance = attach(inject('dataDir'));

test('a manager erases a truck, a recipient and a buyer, and their neighbours stay', async () => {
  const tenant = await leadsTenant(instance);
  const { api, key } = tenant;
  const both = ['gone', 'kept'];
  await api.post(
    '/v1/locations',
    both.map((truck) => ({ truck, lat: 52, lon: 5 })),
  );
  await api.put(
    '/v1/recipients',
    both.map((id) => ({ id })),
  );
  const buyer = { dealer: 'd1', name: 'gone', email: 'buyer-17@example.com', phone: '+12025550117' };
  await tenant.store({ id: 'gone', ...buyer });
  await tenant.store({ id: 'by phone', dealer: 'd1', phone: buyer.phone });
  await tenant.store({ id: 'kept', dealer: 'd1', email: 'buyer-18@example.com' });
  await instance.settled();

  const page = await openConsole(instance, '/trucks', { key, refusals: [404] });
  for (const [kind, area] of Object.entries({ truck: 'Trucks', recipient: 'Recipients', buyer: 'Leads' })) {
    await follow(page.getByRole('navigation', { name: 'Areas' }), area);
    await page.getByRole('heading', { name: area, exact: true }).waitFor();
    await follow(page, 'gone');
    await press(page, `Erase the ${kind}`);
    await checkLooks(page, `erase-${kind}`);
    await press(page, 'Erase for good');
    await sees(page, `The ${kind} is being erased.`);
    const left = async () =>
      (await api.all(`/v1/${area.toLowerCase()}`)).map((each) => each.externalId ?? each.id);
    await expect.poll(left).toEqual(['kept']);
  }
});
