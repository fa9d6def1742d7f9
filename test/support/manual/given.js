// What pages take for granted, and which of them `npm test` runs.
import { connect, topics } from '../../../dist/sdk/index.js';

async function aTruck({ api }, instance) {
  await api.post('/v1/locations', { truck: '007', at: '2026-03-02T08:00:00Z', lat: 52.37, lon: 4.9 });
  await instance.settled();
}

const aDriver = ({ api }) =>
  api.put('/v1/recipients', [{ id: '7', email: 'driver-7@example.com', tags: ['drivers'] }]);

async function aDeadLetter(_tenant, instance) {
  const client = connect(instance.connection);
  await client
    .producer({ tenant: 'nobody' })
    .send(topics.locations, { truck: '1', fixes: [{ lat: 1, lon: 1 }] });
  await client.close();
}

export const GIVEN = {
  'docs/backend.md': [aTruck],
  'docs/backup.md': [aTruck],
  'docs/erasure.md': [aDriver, aTruck],
  'docs/guides/analyst.md': [aTruck],
  'docs/messages.md': [aDriver],
  'docs/movement.md': [aTruck],
  'docs/operations.md': [aDeadLetter, aTruck],
  'docs/schemas.md': [aTruck],
  'docs/stages.md': [aTruck],
};

/** These take long, or concern a whole instance, so they run among the fault tests on one of their own. */
export const APART = [
  'docs/guides/operator.md',
  'docs/clusters.md',
  'docs/schemas.md',
  'docs/erasure.md',
  'docs/operations.md',
  'docs/backup.md',
  'docs/running.md',
];
