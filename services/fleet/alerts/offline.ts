import type { Db } from 'mongodb';
import { type FleetEventInput, rest, topics } from '../../../sdk/index.ts';
import { derivedId } from '../../base/ids.ts';
import type { JobPart, Platform } from '../../base/job.ts';
import { Journey } from '../movement/journey.ts';
import { MOVEMENT } from '../movement/stage.ts';
import { UNWATCHED } from '../watches.ts';
import { coversTruck, type RuleFields, rulesOf } from './rules.ts';
import { lastHeardIn, type SilentTruck } from './silence.ts';
import { FLEET_ALERTS } from './stage.ts';
import { beat, BEAT_MS, listeningTime, uptimesOf } from './uptime.ts';

const OFFLINE_RULES = { 'fields.type': 'offline' };

function offlineEvent(
  { tenant, truck, heardAt, now }: SilentTruck,
  rule: string,
  seconds: number,
): FleetEventInput {
  const { lat, lon } = new Journey(UNWATCHED, truck, now.saved).last ?? {};
  const id = derivedId('evt', tenant, truck, 'offline', rule, heardAt);
  return { id, tenant, truck, type: 'offline', at: heardAt + seconds * 1000, lat, lon, rule, seconds };
}

/** Raises an event for each truck that stayed silent while Milepost was listening, and had read all it heard. */
async function findSilent({ db, client, producer, erasures }: Platform, signal: AbortSignal): Promise<void> {
  const rules = await rulesOf(db).find(OFFLINE_RULES).toArray();
  if (rules.length === 0) return;
  const askedAt = Date.now();
  const { lagSeconds, waiting, partitions } = await (await client.admin()).groups.describe(MOVEMENT);
  await beat(db, 'kafka');
  const listening = listeningTime(await uptimesOf(db).find().toArray());
  if (!listening || waiting > 0 || partitions.length === 0) return;
  const readUpTo = Math.min(listening.to, askedAt - lagSeconds * 1000);

  const moves = [];
  for (const { _id, tenant, fields, createdAt, silentUpTo } of rules) {
    if (fields.type !== 'offline' || signal.aborted) continue;
    const ms = fields.afterSeconds * 1000;
    // Trucks that were offline before the rule was made are no news.
    const [from, to] = [silentUpTo ?? createdAt.getTime() - ms, readUpTo - ms];
    if (to < listening.from || to <= from) continue;

    for await (const silent of fields.enabled ? lastHeardIn(db, tenant, from, to) : []) {
      await erasures.during(tenant, async () => {
        const events = silent
          .filter(
            ({ truck, heardAt }) =>
              coversTruck(fields, truck) && !erasures.hides(tenant, `truck/${truck}`, heardAt),
          )
          .map((truck) => offlineEvent(truck, _id, fields.afterSeconds));
        for (const outcome of await producer.sendAll(topics.fleetEvents, events))
          if (outcome instanceof Error) throw outcome;
      });
    }
    moves.push({ updateOne: { filter: { _id }, update: { $max: { silentUpTo: to } } } });
  }
  if (moves.length > 0) await rulesOf(db).bulkWrite(moves, { ordered: false });
}

/** A rule of another type that becomes an offline rule starts as a new one does. */
export async function startWatching(db: Db, tenant: string, _id: string, fields: RuleFields): Promise<void> {
  if (fields.type !== 'offline') return;
  await rulesOf(db).updateOne(
    { tenant, _id, 'fields.type': { $ne: 'offline' } },
    { $set: { silentUpTo: Date.now() - fields.afterSeconds * 1000 } },
  );
}

export function createOfflineWatch(platform: Platform): JobPart {
  const { db } = platform;
  const closing = new AbortController();

  async function keepBeating(): Promise<void> {
    // A beat that fails is a gap, which is just what it should record.
    for (; !closing.signal.aborted; await rest(BEAT_MS, closing.signal))
      await beat(db, 'api').catch(() => {});
  }

  return {
    tasks: [
      {
        name: 'offline-trucks',
        groups: [FLEET_ALERTS],
        everyMs: BEAT_MS,
        run: (signal) => findSilent(platform, signal),
      },
    ],
    prepare: async () => void (await rulesOf(db).createIndex({ 'fields.type': 1 })),
    serve: () => Promise.resolve(void keepBeating()),
    close: () => closing.abort(),
  };
}
