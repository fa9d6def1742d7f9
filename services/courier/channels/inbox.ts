import type { Collection, Db } from 'mongodb';
import { z } from 'zod';
import { route, type Route } from '../../base/http/route.ts';
import { after, idParams, pageOf, paging, toPage } from '../../base/http/shapes.ts';
import { merged } from '../../base/merged.ts';
import { insertNew, startingWith } from '../../base/mongo.ts';
import type { Content } from '../messages/templates.ts';
import type { ChannelProviders, Letter } from '../providers/provider.ts';
import { recipientId } from '../recipients/recipient.ts';

interface InboxEntry extends Content {
  /** The recipient's prefix, the time and the message's id, so that one inbox is one range in order of time. */
  _id: string;
  message: string;
  at: Date;
  readAt?: Date;
}

export const inboxOf = (db: Db): Collection<InboxEntry> => db.collection('inbox');

/** The id is quoted, so that no inbox can fall within another's range. */
export const inboxPrefix = (tenant: string, recipient: string): string =>
  `${tenant}/${JSON.stringify(recipient)}`;

function entryFor({ tenant, recipient, message, createdAt, subject, text, html }: Letter): InboxEntry {
  const at = new Date(createdAt);
  return {
    _id: inboxPrefix(tenant, recipientId(recipient)) + at.toISOString() + message,
    message,
    at,
    subject,
    text,
    html,
  };
}

/** The inbox as a provider, whose sends are merged into bulk inserts. */
export function inboxProvider(db: Db): ChannelProviders {
  const write = merged(async (entries: InboxEntry[]) => void (await insertNew(inboxOf(db), entries)));
  return {
    concurrency: 500,
    providers: [
      {
        name: 'inbox',
        send: (letter) => write(entryFor(letter)).then(() => ({ kind: 'sent', answer: 'stored' })),
      },
    ],
  };
}

export function inboxRoutes(db: Db): Route[] {
  const unreadIn = (tenant: string, id: string): object => ({
    _id: startingWith(inboxPrefix(tenant, id)),
    readAt: { $exists: false },
  });
  const count = async (tenant: string, id: string): Promise<object> => ({
    unread: await inboxOf(db).countDocuments(unreadIn(tenant, id)),
  });
  const unread = z.object({ unread: z.int() });

  return [
    route({
      method: 'GET',
      path: '/v1/recipients/{id}/inbox',
      summary: "List a recipient's inbox, newest first",
      access: 'read',
      params: idParams,
      query: z.object({ ...paging, unread: z.stringbool().default(false) }),
      answer: pageOf(
        z.looseObject({
          message: z.string(),
          at: z.string(),
          subject: z.string(),
          text: z.string(),
          readAt: z.string().optional(),
        }),
      ),
      async handle({ tenant, params, query }) {
        const prefix = inboxPrefix(tenant, params.id);
        const range = { ...startingWith(prefix), ...(query.cursor && { $lt: prefix + after(query) }) };
        const filter = { ...(query.unread && unreadIn(tenant, params.id)), _id: range };
        const rows = await inboxOf(db)
          .find(filter, { sort: { _id: -1 }, limit: query.limit + 1 })
          .toArray();
        return toPage(
          rows,
          query.limit,
          ({ _id }) => _id.slice(prefix.length),
          ({ _id, ...entry }) => entry,
        );
      },
    }),
    route({
      method: 'GET',
      path: '/v1/recipients/{id}/inbox/unread',
      summary: "Count a recipient's unread messages",
      access: 'read',
      params: idParams,
      answer: unread,
      handle: ({ tenant, params }) => count(tenant, params.id),
    }),
    route({
      method: 'POST',
      path: '/v1/recipients/{id}/inbox/read',
      summary: 'Mark the given messages as read, or without any, all',
      access: 'manage',
      params: idParams,
      body: z.strictObject({ messages: z.array(z.string()).max(1000).optional() }),
      answer: unread,
      async handle({ tenant, params, body: { messages } }) {
        await inboxOf(db).updateMany(
          { ...unreadIn(tenant, params.id), ...(messages && { message: { $in: messages } }) },
          { $set: { readAt: new Date() } },
        );
        return count(tenant, params.id);
      },
    }),
  ];
}
