import { MongoClient } from 'mongodb';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { environmentOf } from '../../../services/cli/environment.ts';
import { MANY_COPIES } from '../../../services/fleet/backend/backlog.ts';
import { perform, readsOf, requestsOf, surveyedBy } from '../../support/every-read.js';
import { grownTenant } from '../../support/grown-tenant.js';
import { attach } from '../../support/instance.js';
import { startPartner } from '../../support/partner.js';
import { launch, MILEPOST } from '../../support/processes.js';
import { suffixesAdded } from '../../support/suffixes.js';

const TRUCKS = 400;
const PAGE = 5;
const appName = 'plans';
const NOT_OF_THE_QUERY = ['lsid', '$db', '$clusterTime', '$readPreference', 'readConcern'];

const instance = attach(inject('dataDir'));
const mongo = new MongoClient(instance.connection.mongodbUri);
const db = mongo.db();
let partner, api, url, tenant, reads;

beforeAll(async () => {
  partner = await startPartner();
  // A process of its own, by whose name the profiler tells its queries from those of the stages.
  const env = await environmentOf(instance.dataDir);
  env.MONGODB_URI += `&appName=${appName}`;
  await Promise.all([
    launch([MILEPOST, 'run', 'api', '--port', '0'], /is running/, { env }).then((started) => (api = started)),
    grownTenant(instance, partner.url, TRUCKS).then((grown) => (tenant = grown)),
  ]);
  [url] = /http:\S+/.exec(api.output.stdout);
  reads = readsOf(await requestsOf(instance, tenant, partner.url), tenant.ids, PAGE).filter(
    // This instance has no dead letter to name.
    ({ route }) => !route.endsWith('/dead-letters/{id}'),
  );
  // A message's outcomes are counted once, and then remembered.
  await perform(
    url,
    reads.find(({ name }) => name === 'GET /v1/messages/{id}'),
  );
  await db.command({ profile: 1, filter: { appName } });
});

afterAll(async () => {
  await db.command({ profile: 0, filter: 'unset' });
  await db.collection('system.profile').drop();
  await Promise.all([tenant?.api.delete('/v1/backend'), tenant?.neighbour.api.delete('/v1/marketplace')]);
  await Promise.all([api?.stop(), mongo.close(), partner.stop()]);
});

/** A command that the profiler has cut short, or that continues another, has only its summary. */
async function planOf({ command, op, planSummary }) {
  if (command.$truncated || op === 'getmore' || command.getMore) return planSummary;
  const explain = Object.entries(command).filter(([name]) => !NOT_OF_THE_QUERY.includes(name));
  const answer = await db.command({ explain: Object.fromEntries(explain), verbosity: 'queryPlanner' });
  return JSON.stringify((answer.stages?.[0].$cursor ?? answer).queryPlanner.winningPlan);
}

/** Neither the refresh of the lead sources' cache, which a timer makes, nor the doctor's trial of a read. */
function isLookUp({ command, originatingCommand: { find, filter = {} } = command }) {
  const takesAny = ['leadSources', 'formats'].includes(find) && Object.keys(filter).length === 0;
  return !takesAny && !command.findAndModify;
}

/** What is wrong with the queries that a read makes. */
async function faultsOf(read) {
  const since = new Date();
  const { bytes } = await perform(url, read);
  const queries = await db
    .collection('system.profile')
    .find({
      ts: { $gte: since },
      planSummary: { $exists: true },
      op: { $in: ['query', 'getmore', 'command'] },
    })
    .toArray();
  // A walk through any of the tenant's large collections is over this, unless the answer has it all.
  const allowed = read.name === 'GET /v1/backend' ? MANY_COPIES + 1 : TRUCKS / 3 + bytes / 20;
  const faults = [];
  for (const query of queries.filter(isLookUp)) {
    const examined = Math.max(query.keysExamined, query.docsExamined);
    if ((await planOf(query)).includes('COLLSCAN')) faults.push(`${read.name} scans ${query.ns}`);
    else if (examined > allowed && !surveyedBy(read.name))
      faults.push(`${read.name} examines ${examined} of ${query.ns} for ${bytes} bytes`);
  }
  return faults;
}

test('no read scans a collection, or examines much more than it gives', async () => {
  // These need `movement` to be live or a task to have run, which other tests' backlogs can put off.
  const waits = ({ name }) => /^GET \/v1\/(backend$|trucks\?(box|near|radius|search))/.test(name);
  await suffixesAdded(instance, tenant.id);
  for (const read of reads.filter(waits))
    await expect.poll(() => faultsOf(read), { timeout: 20_000 }).toEqual([]);
  const faults = [];
  for (const read of reads.filter((each) => !waits(each))) faults.push(...(await faultsOf(read)));
  expect(faults).toEqual([]);
  expect(reads.length).toBeGreaterThan(150);
});

test.each([
  ['GET /v1/partners/{id}/attempts', 'webhookAttempts', 'partner_1_at_-1__id_-1', /scans/],
  ['GET /v1/leads?ad=ad-1', 'leads', 'tenant_1_ad_1_receivedAt_-1__id_-1', /examines/],
])('%s is caught without its index', async (name, collMod, index, fault) => {
  const hide = (hidden) => db.command({ collMod, index: { name: index, hidden } });
  await hide(true);
  const faults = await faultsOf(reads.find((read) => read.name === name)).finally(() => hide(false));
  expect(faults).toEqual([expect.stringMatching(fault)]);
});
