import {
  defineStage,
  type Delivery,
  type EventContext,
  PermanentError,
  type Stage,
  topics,
} from '../../../sdk/index.ts';
import { findAll } from '../../base/find-by-id.ts';
import type { Platform } from '../../base/job.ts';
import { merged } from '../../base/merged.ts';
import { SEND_SPACING_MS, sendOnce } from '../../base/send-once.ts';
import { aboutMessage } from '../messages/store.ts';
import type { ChannelProviders } from '../providers/provider.ts';
import { type Channel, recipientKey, recipientsOf } from '../recipients/recipient.ts';
import { deliverer, type DeliveryServices } from './deliver.ts';
import { dispatcher, handlersFor } from './dispatch.ts';
import type { OpenMessage } from './open-messages.ts';
import { outcomeId, outcomeRecorder, outcomesOf } from './outcomes.ts';

export interface ChannelServices extends DeliveryServices {
  platform: Platform;
  openMessage: (tenant: string, id: string) => Promise<OpenMessage | undefined>;
}

const MAX_ANSWER_LENGTH = 300;

/** One channel's consumer group. A delivery that has no outcome yet gets one, or is parked. */
export function channelStage(
  channel: Channel,
  providers: ChannelProviders,
  services: ChannelServices,
): Stage<Delivery> {
  const { db, parking } = services.platform;
  const deliver = deliverer(channel, providers, dispatcher(db, providers), services);
  const once = sendOnce(outcomeRecorder(db));

  const lookUp = merged(async (wanted: { _id: string; key: string }[]) => {
    const ids = wanted.map(({ _id }) => _id);
    const keys = wanted.map(({ key }) => key);
    const [outcomes, recipients] = await Promise.all([
      findAll(outcomesOf(db), ids, { state: 1, round: 1 }),
      findAll(recipientsOf(db), keys, { search: 0, revision: 0 }),
    ]);
    return outcomes.map((earlier, index) => ({ earlier, recipient: recipients[index] }));
  }, SEND_SPACING_MS);

  async function handle(delivery: Delivery, context: EventContext<Delivery>): Promise<void> {
    const { id, tenant, message, round } = delivery;
    const open = await services.openMessage(tenant, message);
    if (!open) throw new PermanentError(`There is no message ${message}.`);
    const _id = outcomeId(open._id, channel, delivery.recipient);
    const key = recipientKey(tenant, delivery.recipient);
    const { email } = open.message.to;

    return once(_id, async () => {
      const { earlier, recipient } = await lookUp({ _id, key });
      if (earlier && (earlier.state !== 'pending' || earlier.round !== round)) return undefined;
      const result = await deliver(delivery, open, email ? { _id: key, email } : recipient, context);
      if ('state' in result)
        return {
          _id,
          state: result.state,
          answer: result.answer.slice(0, MAX_ANSWER_LENGTH),
          at: new Date(),
          round,
        };
      const berth = { id, tenant, about: [aboutMessage(message)], dueAt: result.waitUntil };
      await parking.park(channel, context.received, berth);
      return undefined;
    });
  }

  return defineStage({
    name: channel,
    from: [topics.deliveries, topics.bulkDeliveries],
    order: 'none',
    concurrency: handlersFor(providers),
    timeoutMs: 120_000,
    handle: (delivery, context) => delivery.channels.includes(channel) && handle(delivery, context),
  });
}
