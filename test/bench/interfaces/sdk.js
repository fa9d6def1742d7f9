import * as sdk from '../../../sdk/index.ts';
import { idOf, times } from '../../support/grown-tenant.js';
import { DEAD_GROUP, HOT_TRUCK } from './fill.js';
import { idleStage } from './spare-group.js';

const { topics } = sdk;
const IDLE_GROUP = 'sms';
const BY = 'benchmark';

function methodsOf(object) {
  const prototype = Object.getPrototypeOf(object);
  const inherited = prototype && prototype !== Object.prototype ? Object.getOwnPropertyNames(prototype) : [];
  return [...Object.keys(object), ...inherited].filter(
    (name) => name !== 'constructor' && typeof object[name] === 'function',
  );
}

/** The name of every call that the SDK's exports, and the objects that they gave, offer. */
export const sdkCalls = new Set();

/** An object whose calls are timed, as are those of its parts. A stream is read to its end. */
function timed(label, object, time) {
  const wrapped = {};
  for (const method of methodsOf(object)) {
    const name = `${label}.${method}`;
    sdkCalls.add(name);
    wrapped[method] = (...args) =>
      time(name, async () => {
        const result = /^class\b/.test(object[method])
          ? new object[method](...args)
          : object[method](...args);
        if (!result?.[Symbol.asyncIterator]) return result;
        const items = [];
        for await (const item of result) items.push(item);
        return items;
      });
  }
  for (const [name, part] of Object.entries(object))
    if (part && typeof part === 'object') wrapped[name] = timed(`${label}.${name}`, part, time);
  return wrapped;
}

async function plainCalls(exported, { instance, time }) {
  for (const name of Object.keys(exported).filter((each) => /^[A-Z]\w+Error$/.test(each)))
    await exported[name]('It failed.');
  await exported.describeError(new Error('It failed.'));
  await exported.defineTopic({ name: 'spare', schema: topics.adStats.schema, key: ({ id }) => id });
  await exported.defineStage({ name: 'spare', from: topics.messages, handle() {} });
  await exported.isSideTopic('spare.dlq');
  await exported.showSettings({ 'retention.ms': '-1' });
  await exported.pause(0);
  await exported.endsWithin(1000, Promise.resolve());
  await exported.probeDelay(3);
  await exported.retryDelay(3, 1000);
  await exported.retryAfterMs('2');
  await (await exported.request(`${instance.url}/healthz`, {})).text();
  await exported.requestJson(`${instance.url}/healthz`, {});
  const roster = timed('roster', await exported.Roster(), time);
  await roster.add(instance);
  await roster.delete(instance);
  const condition = timed('condition', await exported.Condition(), time);
  await condition.notify();
  await condition.until(() => true);
}

async function producing(exported, client, { instance, tenant, time }) {
  const report = (truck) => ({ truck, fixes: [{ lat: 40, lon: 8.64 }] });
  const overHttp = await exported.createHttpProducer({ url: instance.url, key: tenant.key });
  const overKafka = await client.producer({ tenant: tenant.id });
  const producers = [timed('httpProducer', overHttp, time), timed('producer', overKafka, time)];
  await producers[1].sendAll(
    topics.locations,
    times(1000, (number) => report(idOf('truck', number))),
  );
  for (const producer of producers) {
    await producer.send(topics.locations, report(HOT_TRUCK));
    await producer.close();
  }
}

async function inspecting({ inspector, schemas }) {
  const needs = { topics: Object.values(topics), logs: [], stages: [] };
  const topic = 'milepost.locations';
  await inspector.plan(needs, 3);
  await inspector.topics(needs);
  const [broker] = await inspector.brokers();
  await inspector.reach(broker);
  await inspector.disks(broker);
  await inspector.mayCreate('milepost.spare');
  await inspector.rights('topic', topic);
  await inspector.schema(topics.locations);
  await inspector.time();

  const [subject, { schema }] = [`${topic}-value`, topics.locations];
  await schemas.subjects();
  await schemas.versions(subject);
  await schemas.version(subject, 'latest');
  await schemas.register(subject, schema);
  await schemas.standing(subject, schema);
  await schemas.schemaOf(await schemas.idOf(subject, schema));
}

async function operating(admin, client) {
  const { groups, steering, resets, deadLetters } = admin;
  await admin.topics();
  await admin.browse('locations', { limit: 100 });
  await admin.waiting(DEAD_GROUP);
  const flow = { groups: [{ name: 'history', topics: ['locations'] }], depth: 1 };
  await admin.untilSettled(flow, AbortSignal.timeout(60_000));
  await groups.sample();
  await groups.list();
  await groups.describe(DEAD_GROUP);

  await steering.pause(IDLE_GROUP, BY);
  const id = `milepost.${IDLE_GROUP}`;
  await steering.moveOffsets(IDLE_GROUP, id, await steering.offsetsOf(IDLE_GROUP, id));
  await steering.whileEmpty(IDLE_GROUP, BY, async () => {});
  await resets.plan(IDLE_GROUP, { target: { to: 'earliest' } });
  await resets.execute(IDLE_GROUP, { target: { to: 'current' } }, BY);
  await resets.undoing(IDLE_GROUP);
  await resets.history(IDLE_GROUP);
  await steering.resume(IDLE_GROUP);
  await steering.delete('by-sdk');

  const [, second, third] = (await deadLetters.list(DEAD_GROUP)).items;
  await deadLetters.count(DEAD_GROUP);
  await deadLetters.replay(DEAD_GROUP, { ids: [second.id] });
  await deadLetters.discard(DEAD_GROUP, { ids: [third.id] });
  let envelope;
  await deadLetters.purge(async (_group, each) => void (envelope = each));
  await deadLetters.requeue(DEAD_GROUP, [envelope]);
  await client.decoder(topics.leadsReceived);
}

/** Copies the topic of messages to another prefix, as a backup and a restore would. */
async function copying(exported, { cutter }, { instance, time }) {
  const whole = await cutter.whileStill(BY, () => cutter.measure([], true));
  const cut = { topics: whole.topics.filter(({ name }) => name === 'messages'), groups: [] };
  const stretches = await cutter.copy(cut.topics[0]);
  const survey = await exported.Survey();
  const surveying = timed('survey', survey, time);
  for (const stretch of stretches) await surveying.add(stretch);
  await surveying.of('messages', 0);

  const other = sdk.connect({ ...instance.connection, kafkaPrefix: 'copy.' });
  const admin = timed('admin', await other.admin(), time);
  const transplant = timed('transplant', await admin.transplant(cut, survey), time);
  await transplant.refuseUsedCluster();
  await transplant.makeTopics();
  for (const stretch of stretches) await transplant.write(stretch);
  await transplant.placeGroups();
  await admin.resets.close();
  await admin.close();
  await other.close();
}

export async function timeSdk(site) {
  const { instance, time } = site;
  // The topics are data, whose rules run within a send.
  const exported = timed('sdk', { ...sdk, topics: undefined }, time);
  await plainCalls(exported, site);

  const client = timed('client', await exported.connect(instance.connection), time);
  await client.brokers();
  await client.declare(...Object.values(topics));
  await producing(exported, client, site);
  await client.read(topics.locations, { last: 100 });
  await inspecting(client);
  const log = timed('log', await client.openLog({ name: 'notes', retention: 'compact' }, () => {}), time);
  await log.append('key', {});
  await log.catchUp();
  await log.close();
  await timed('stage', await stoppable(client), time).stop();

  const admin = timed('admin', await client.admin(), time);
  await operating(admin, client);
  await copying(exported, admin, site);
  await client.drain();
  await client.close();
}

/** A running stage's type shows nothing but `stop`. */
async function stoppable(client) {
  const stage = await client.run(idleStage('by-sdk'));
  return { stop: () => stage.stop() };
}
