import { Partitioners } from 'kafkajs';
import { forEachOf, grownTenant, sendMany, times } from '../../support/grown-tenant.js';
import { kafkaClient, withKafka } from '../../support/local-stores.js';
import { suffixesAdded } from '../../support/suffixes.js';

/** In trucks. */
export const SIZES = { small: 1000, large: 100_000 };

/** It has reported every second for a day, on both instances. */
export const HOT_TRUCK = 'hot';
const HOT_FIXES = 86_400;

/** It has a dead letter for each truck. */
export const DEAD_GROUP = 'lead-enrich';
const RECORDS_PER_SEND = 1000;

function hotFix(second, now) {
  // Half an hour on the road, and half an hour at rest.
  const driven = Math.floor(second / 3600) * 1800 + Math.min(1800, second % 3600);
  return { truck: HOT_TRUCK, at: new Date(now - (HOT_FIXES - second) * 1000), lat: 40, lon: driven / 5000 };
}

async function addTinyTenant(instance) {
  const { api } = await instance.tenant();
  await sendMany(api, 'post', '/v1/locations', 1, () => ({ truck: 'van', lat: 52, lon: 5 }));
  await sendMany(api, 'put', '/v1/trucks', 1, () => ({ id: 'van', tags: ['leased'] }));
  await sendMany(api, 'put', '/v1/recipients', 1, () => ({ id: 'owner', tags: ['staff'] }));
}

async function addDeadLetters({ connection }, count) {
  const { kafkaBrokers: brokers, kafkaUsername: username, kafkaPassword: password } = connection;
  const producer = kafkaClient({ brokers, username, password }).producer({
    createPartitioner: Partitioners.DefaultPartitioner,
  });
  const sendPart = (part) =>
    producer.send({
      topic: 'milepost.leads.received',
      messages: times(RECORDS_PER_SEND, (index) => ({
        key: `${part}/${index}`,
        value: 'not Avro'.repeat(20),
      })),
    });
  await withKafka(producer, () => forEachOf(count / RECORDS_PER_SEND, sendPart, 1));
}

/** One large tenant with a hot truck, a tiny tenant for each hundred trucks, and a deep dead-letter topic. */
export async function fill({ instance, url, size }) {
  const tenant = await grownTenant(instance, url, size);
  const now = Date.now();
  await sendMany(tenant.api, 'post', '/v1/locations', HOT_FIXES, (second) => hotFix(second, now));
  await forEachOf(100 + size / 100, () => addTinyTenant(instance));
  await addDeadLetters(instance, size);
  await instance.settled(900);
  await suffixesAdded(instance, tenant.id);
  const { body } = await instance.admin.get(`/v1/ops/groups/${DEAD_GROUP}/dead-letters?limit=1`);
  Object.assign(tenant.ids, { groups: DEAD_GROUP, 'dead-letters': body.items[0].id });
  return { tenant };
}
