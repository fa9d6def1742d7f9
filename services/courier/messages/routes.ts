import { z } from 'zod';
import { ConflictError, pause, topics } from '../../../sdk/index.ts';
import { found } from '../../base/http/problem.ts';
import { route, type Route } from '../../base/http/route.ts';
import { idParams, pageOf, paging } from '../../base/http/shapes.ts';
import type { Platform } from '../../base/job.ts';
import { newestFirst } from '../../base/newest-first.ts';
import { listOutcomes, reopenMissed, STATES } from '../channels/outcomes.ts';
import { CHANNELS } from '../recipients/recipient.ts';
import { channelCounter } from './counts.ts';
import { showStatus, statusShape, summaryOf, summaryShape } from './status.ts';
import { aboutMessage, messageKey, messagesOf, type StoredMessage, WITHOUT_AUDIENCE } from './store.ts';

const CHANNELS_KNOW_AFTER_MS = 1200;

export function messageRoutes({ db, parking, producer }: Platform): Route[] {
  const read = async (tenant: string, id: string): Promise<StoredMessage> =>
    found(
      await messagesOf(db).findOne({ _id: messageKey(tenant, id) }, { projection: { part: 0 } }),
      `message ${id}`,
    );
  const countChannels = channelCounter(db);
  const statusOf = async (stored: StoredMessage): Promise<object> =>
    showStatus(stored, await countChannels(stored));
  const ofMessage = { params: idParams, answer: statusShape };

  return [
    route({
      method: 'GET',
      path: '/v1/messages',
      summary: 'List the messages, newest first',
      access: 'read',
      query: z.object(paging),
      answer: pageOf(summaryShape),
      handle: ({ tenant, query }) =>
        newestFirst(messagesOf(db), { tenant, 'message.unlisted': false }, 'createdAt', query, summaryOf, {
          ...WITHOUT_AUDIENCE,
          'message.text': 0,
          'message.html': 0,
        }),
    }),
    route({
      ...ofMessage,
      method: 'GET',
      path: '/v1/messages/{id}',
      summary: "Read a message's counts by channel",
      access: 'read',
      handle: async ({ tenant, params }) => statusOf(await read(tenant, params.id)),
    }),
    route({
      method: 'GET',
      path: '/v1/messages/{id}/outcomes',
      summary: "List each recipient's outcome, with the provider's answer",
      access: 'read',
      params: idParams,
      query: z.object({
        ...paging,
        channel: z.enum(CHANNELS).optional(),
        state: z.enum(STATES).optional(),
        recipient: z.string().optional(),
      }),
      answer: pageOf(
        z.looseObject({
          recipient: z.string(),
          channel: z.enum(CHANNELS),
          state: z.enum(STATES),
          answer: z.string(),
        }),
      ),
      async handle({ tenant, params, query }) {
        const { _id, message } = await read(tenant, params.id);
        return listOutcomes(db, _id, query.channel ? [query.channel] : message.channels, query);
      },
    }),
    route({
      ...ofMessage,
      method: 'POST',
      path: '/v1/messages/{id}/cancel',
      summary: 'Stop what has not been sent yet',
      access: 'manage',
      async handle({ tenant, params: { id } }) {
        await messagesOf(db).updateOne(
          { _id: messageKey(tenant, id) },
          { $min: { cancelledAt: new Date() } },
        );
        // Woken before the channels know, a delivery would go back to waiting and stay pending.
        await pause(CHANNELS_KNOW_AFTER_MS);
        await parking.wake(tenant, aboutMessage(id));
        return statusOf(await read(tenant, id));
      },
    }),
    route({
      ...ofMessage,
      method: 'POST',
      path: '/v1/messages/{id}/resend',
      summary: 'Send again to only those for whom it failed or was skipped',
      access: 'manage',
      status: 202,
      idempotent: 'stored',
      async handle({ tenant, params: { id }, traceparent }) {
        const { _id, message, cancelledAt, fannedOut } = await read(tenant, id);
        if (cancelledAt) throw new ConflictError('The message was cancelled.');
        if (Date.now() >= (message.expiresAt ?? Infinity))
          throw new ConflictError('The message has expired.');
        if (fannedOut < 0) throw new ConflictError('The message has not gone to its whole audience yet.');
        const round = fannedOut + 1;
        await producer.send(topics.messages, { ...message, round }, { traceparent });
        // The fan-out does both as well; done here, the answer shows them at once.
        await messagesOf(db).updateOne({ _id }, { $max: { round } });
        await reopenMissed(db, _id, round);
        return statusOf(await read(tenant, id));
      },
    }),
  ];
}
