import type { Db, Filter } from 'mongodb';
import type { Message } from '../../../sdk/index.ts';
import { findAll } from '../../base/find-by-id.ts';
import { startingWith } from '../../base/mongo.ts';
import {
  type Channel,
  type Recipient,
  recipientId,
  recipientKey,
  recipientsOf,
} from '../recipients/recipient.ts';
import type { Addressee } from './store.ts';

type Addressed = Pick<Message, 'tenant' | 'to' | 'channels' | 'only'>;

export function audienceFilter({ tenant, to }: Addressed): Filter<Recipient> {
  if (to.ids) return { _id: { $in: to.ids.map((id) => recipientKey(tenant, id)) } };
  return { _id: startingWith(`${tenant}/`), ...(to.tag !== null && { tags: to.tag }) };
}

/** Finds an audience part by part, in the order of its ids. An id that names nobody stays in, so that its outcome says so. */
export function audienceFinder(
  db: Db,
  message: Addressed,
): (after: string | undefined, size: number) => Promise<Addressee[]> {
  const { tenant, to, channels, only } = message;
  const ids = to.ids && [...new Set(to.ids)].sort();
  const narrowed = Object.keys(only).length > 0;
  const projection = narrowed ? { tags: 1 } : { _id: 1 };
  const channelsFor = (found?: Recipient): Channel[] =>
    narrowed
      ? channels.filter((channel) => !only[channel] || found?.tags?.includes(only[channel]))
      : channels;

  return async (after, size) => {
    if (ids) {
      const start = after === undefined ? 0 : ids.indexOf(after) + 1;
      const part = ids.slice(start, start + size);
      const found = narrowed
        ? await findAll(
            recipientsOf(db),
            part.map((id) => recipientKey(tenant, id)),
            projection,
          )
        : [];
      return part.map((id, index) => [id, channelsFor(found[index])]);
    }
    const filter = {
      ...audienceFilter(message),
      _id: { $gt: recipientKey(tenant, after ?? ''), $lt: startingWith(`${tenant}/`).$lt },
    };
    const found = await recipientsOf(db)
      .find(filter, { projection, sort: { _id: 1 }, limit: size, batchSize: size })
      .toArray();
    return found.map((recipient) => [recipientId(recipient), channelsFor(recipient)]);
  };
}

/** How many a message would reach now, in all and by channel. */
export async function measureAudience(
  db: Db,
  message: Addressed,
): Promise<{ size: number; channels: Partial<Record<Channel, number>> }> {
  const { to, channels, only } = message;
  const count = (more: Filter<Recipient>): Promise<number> =>
    recipientsOf(db).countDocuments({ $and: [audienceFilter(message), more] });
  const size = to.email ? 1 : to.ids ? new Set(to.ids).size : await count({});
  const counts = channels.map(
    async (channel) =>
      [channel, only[channel] && !to.email ? await count({ tags: only[channel] }) : size] as const,
  );
  return { size, channels: Object.fromEntries(await Promise.all(counts)) };
}
