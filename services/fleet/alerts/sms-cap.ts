import { DateTime } from 'luxon';
import type { Collection, Db } from 'mongodb';
import { groupBy } from '../../base/group-by.ts';
import type { Alert } from './decide.ts';

/** The events that a rule has sent by SMS on one day. */
interface SmsDay {
  _id: string;
  events: string[];
  expiresAt: Date;
}

export const smsDaysOf = (db: Db): Collection<SmsDay> => db.collection('alertSmsDays');

/**
 * The alerts that may go by SMS today. One atomic write for each rule holds the cap across processes,
 * and an alert that is tried again keeps its place.
 */
export async function withinSmsCap(db: Db, alerts: Alert[], zones: Map<string, string>): Promise<Set<Alert>> {
  const bySms = alerts.filter(({ rule }) => rule.to && rule.channels.includes('sms'));
  const byRule = groupBy(bySms, ({ rule }) => rule.id);

  async function claim(asking: Alert[]): Promise<Alert[]> {
    const { event, rule } = asking[0]!;
    const today = DateTime.now().setZone(zones.get(event.tenant));
    const taken = { $ifNull: ['$events', []] };
    const ids = { $literal: asking.map((each) => each.event.id) };
    const added = { $filter: { input: ids, cond: { $not: { $in: ['$$this', taken] } } } };
    const events = { $slice: [{ $concatArrays: [taken, added] }, rule.smsPerDay] };
    const day = await smsDaysOf(db).findOneAndUpdate(
      { _id: `${event.tenant}/${rule.id}/${today.toISODate()}` },
      [{ $set: { events, expiresAt: today.plus({ days: 2 }).toJSDate() } }],
      { upsert: true, returnDocument: 'after' },
    );
    const granted = new Set(day!.events);
    return asking.filter((each) => granted.has(each.event.id));
  }
  return new Set((await Promise.all([...byRule.values()].map(claim))).flat());
}
