import { LRUCache } from 'lru-cache';
import type { Db } from 'mongodb';
import { countOutcomes } from '../channels/outcomes.ts';
import type { Channel } from '../recipients/recipient.ts';
import { measureAudience } from './audience.ts';
import type { StoredMessage } from './store.ts';

export type Counts = Record<'sent' | 'failed' | 'skipped' | 'pending', number>;

export type CountChannels = (stored: StoredMessage) => Promise<Record<string, Counts>>;

/** Counting reads an index entry for each recipient, so the counts of a round that is over are remembered. */
export function channelCounter(db: Db): CountChannels {
  const final = new LRUCache<string, Counts>({ max: 10_000 });

  async function count(
    { _id, round, fannedOut }: StoredMessage,
    channel: Channel,
    expected = 0,
  ): Promise<Counts> {
    // An erasure that takes the outcomes away also changes what is expected.
    const key = `${_id}/${channel}/${round}/${expected}`;
    const known = final.get(key);
    if (known) return known;
    const { sent, failed, skipped } = await countOutcomes(db, _id, channel);
    const pending = expected - sent - failed - skipped;
    const counts = { sent, failed, skipped, pending: Math.max(0, pending) };
    // A provider's report can turn a sent SMS into a failed one at any time.
    if (pending === 0 && fannedOut >= round && channel !== 'sms') final.set(key, counts);
    return counts;
  }

  return async (stored) => {
    const { message, cancelledAt, fannedOut, totals } = stored;
    // Until the whole audience is found, those who are still to come count as pending too.
    const expected = fannedOut < 0 && !cancelledAt ? (await measureAudience(db, message)).channels : totals;
    const entries = message.channels.map(
      async (channel) => [channel, await count(stored, channel, expected[channel])] as const,
    );
    return Object.fromEntries(await Promise.all(entries));
  };
}
