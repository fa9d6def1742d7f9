import {
  defineStage,
  type Delivery,
  type EventContext,
  InvalidEventError,
  PermanentError,
  RetryAfterError,
  type Stage,
  topics,
} from '../../../sdk/index.ts';
import { findById } from '../../base/find-by-id.ts';
import { derivedId } from '../../base/ids.ts';
import type { FindTenant, Platform } from '../../base/job.ts';
import { SEND_SPACING_MS, sendOnce } from '../../base/send-once.ts';
import { aboutMessage } from '../messages/store.ts';
import type { Preferences } from '../preferences.ts';
import type { ChannelProviders, Letter } from '../providers/provider.ts';
import { type Channel, type Recipient, recipientKey, recipientsOf } from '../recipients/recipient.ts';
import { decide } from './decide.ts';
import { dispatcher, handlersFor } from './dispatch.ts';
import type { OpenMessage } from './open-messages.ts';
import { type Outcome, outcomeId, outcomeRecorder, outcomesOf } from './outcomes.ts';
import type { Suppressions } from './suppressions.ts';

export interface ChannelServices {
  platform: Platform;
  findTenant: FindTenant;
  openMessage: (tenant: string, id: string) => Promise<OpenMessage | undefined>;
  preferencesOf: (tenant: string) => Promise<Preferences>;
  suppressions: Suppressions;
  unsubscribeUrl: (tenant: string, recipient: string) => string;
}

type Ending = Pick<Outcome, 'state' | 'answer'>;

// After these a delivery is parked between tries, so that a failing destination never fills the waiting limit.
const QUICK_TRIES = 3;
const GIVE_UP_AFTER_MS = 24 * 3_600_000;
const MAX_ANSWER_LENGTH = 300;

/** One channel's consumer group. */
export function channelStage(
  channel: Channel,
  providers: ChannelProviders,
  services: ChannelServices,
): Stage<Delivery> {
  const { platform, suppressions } = services;
  const { db, parking } = platform;
  const dispatch = dispatcher(db, providers);
  const findOutcome = findById(outcomesOf(db), { state: 1, round: 1 }, SEND_SPACING_MS);
  const findRecipient = findById(recipientsOf(db), { search: 0, revision: 0 }, SEND_SPACING_MS);
  const once = sendOnce(outcomeRecorder(db));

  async function park(
    { id, tenant, message }: Delivery,
    { received }: EventContext<Delivery>,
    dueAt: number,
  ): Promise<undefined> {
    await parking.park(channel, received, {
      id,
      tenant,
      about: [aboutMessage(message)],
      dueAt,
    });
    return undefined;
  }

  async function deliver(
    delivery: Delivery,
    open: OpenMessage,
    recipient: Recipient | undefined,
    context: EventContext<Delivery>,
  ): Promise<Ending | undefined> {
    const { tenant } = delivery;
    const { message, broadcast } = open;
    const address = channel === 'email' ? recipient?.email : channel === 'sms' ? recipient?.phone : undefined;
    const preferences = await services.preferencesOf(tenant);
    const { quietHours } = preferences;
    const now = Date.now();
    const hold = decide({
      channel,
      message,
      broadcast,
      cancelled: open.cancelledAt !== undefined,
      hasProvider: providers.providers.length > 0,
      recipient,
      suppressed: address !== undefined && (await suppressions.has(tenant, address)),
      quietHours,
      tenantZone: (quietHours && (await services.findTenant(tenant))?.timezone) ?? 'UTC',
      now,
    });
    if (hold)
      return 'skip' in hold
        ? { state: 'skipped', answer: hold.skip }
        : park(delivery, context, hold.waitUntil);

    const { subject, text, html } = open.render(recipient!);
    const letter: Letter = {
      subject,
      text,
      html,
      id: derivedId('d', tenant, delivery.id, channel),
      tenant,
      message: message.id,
      recipient: recipient!,
      sender: { name: preferences.senderName ?? undefined, address: preferences.senderAddress ?? undefined },
      replyTo: message.replyTo ?? preferences.replyTo ?? undefined,
      unsubscribeUrl:
        broadcast && channel === 'email' && !message.to.email
          ? services.unsubscribeUrl(tenant, delivery.recipient)
          : undefined,
      createdAt: Math.max(open.createdAt.getTime(), message.sendAt ?? 0),
      expiresAt: message.expiresAt ?? undefined,
    };
    // A signal is costly to make, and only a send that has waited can have been given up.
    const verdict = await dispatch(letter, () => Date.now() - now > 500 && context.signal.aborted);
    const { kind, answer } = verdict;
    if (kind === 'refused' && verdict.bounced && address) await suppressions.add(tenant, address, answer);
    if (kind !== 'later') return { state: kind === 'refused' ? 'failed' : kind, answer };

    const ageMs = now - context.received.receivedAt;
    if (ageMs > GIVE_UP_AFTER_MS) return { state: 'failed', answer: `still refused after a day: ${answer}` };
    if (context.received.attempt < QUICK_TRIES && ageMs < 60_000 && (verdict.afterMs ?? 0) <= 5000) {
      throw verdict.afterMs === undefined ? new Error(answer) : new RetryAfterError(answer, verdict.afterMs);
    }
    const restMs = Math.max(verdict.afterMs ?? 0, Math.min(15 * 60_000, 2000 + ageMs / 4));
    return park(delivery, context, now + Math.min(restMs, GIVE_UP_AFTER_MS));
  }

  async function handle(delivery: Delivery, context: EventContext<Delivery>): Promise<void> {
    const { tenant, round } = delivery;
    const open = await services.openMessage(tenant, delivery.message);
    if (!open) throw new PermanentError(`There is no message ${delivery.message}.`);
    const _id = outcomeId(open._id, channel, delivery.recipient);
    const key = recipientKey(tenant, delivery.recipient);
    const { email } = open.message.to;

    await once(_id, async () => {
      const [earlier, recipient] = await Promise.all([
        findOutcome(_id),
        email ? { _id: key, email } : findRecipient(key),
      ]);
      if (earlier && (earlier.state !== 'pending' || earlier.round !== round)) return undefined;
      const ending = await deliver(delivery, open, recipient, context).catch((error: unknown): Ending => {
        // A template that fails on one recipient's values fails that recipient alone.
        if (error instanceof InvalidEventError) return { state: 'failed', answer: error.message };
        throw error;
      });
      return (
        ending && {
          _id,
          state: ending.state,
          answer: ending.answer.slice(0, MAX_ANSWER_LENGTH),
          at: new Date(),
          round,
        }
      );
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
