import { type Delivery, type EventContext, InvalidEventError, RetryAfterError } from '../../../sdk/index.ts';
import { derivedId } from '../../base/ids.ts';
import type { FindTenant } from '../../base/job.ts';
import type { Preferences } from '../preferences.ts';
import type { ChannelProviders, Letter } from '../providers/provider.ts';
import type { Channel, Recipient } from '../recipients/recipient.ts';
import { afterPutOff, decide } from './decide.ts';
import type { Dispatch } from './dispatch.ts';
import type { OpenMessage } from './open-messages.ts';
import type { Outcome } from './outcomes.ts';
import type { Suppressions } from './suppressions.ts';

export interface DeliveryServices {
  findTenant: FindTenant;
  preferencesOf: (tenant: string) => Promise<Preferences>;
  suppressions: Suppressions;
  unsubscribeUrl: (tenant: string, recipient: string) => string;
}

/** Gives how a delivery ended or when to go on with it, and throws for a quick retry. */
type Deliver = (
  delivery: Delivery,
  open: OpenMessage,
  recipient: Recipient | undefined,
  context: EventContext<Delivery>,
) => Promise<Pick<Outcome, 'state' | 'answer'> | { waitUntil: number }>;

export function deliverer(
  channel: Channel,
  { providers }: ChannelProviders,
  dispatch: Dispatch,
  { findTenant, preferencesOf, suppressions, unsubscribeUrl }: DeliveryServices,
): Deliver {
  function write(delivery: Delivery, open: OpenMessage, recipient: Recipient, own: Preferences): Letter {
    const { tenant } = delivery;
    const { message, broadcast } = open;
    const { subject, text, html } = open.render(recipient);
    return {
      subject,
      text,
      html,
      id: derivedId('d', tenant, delivery.id, channel),
      tenant,
      message: message.id,
      recipient,
      sender: { name: own.senderName ?? undefined, address: own.senderAddress ?? undefined },
      replyTo: message.replyTo ?? own.replyTo ?? undefined,
      unsubscribeUrl:
        broadcast && channel === 'email' && !message.to.email
          ? unsubscribeUrl(tenant, delivery.recipient)
          : undefined,
      createdAt: Math.max(open.createdAt.getTime(), message.sendAt ?? 0),
      expiresAt: message.expiresAt ?? undefined,
    };
  }

  return async (delivery, open, recipient, context) => {
    const { tenant } = delivery;
    const address = channel === 'email' ? recipient?.email : channel === 'sms' ? recipient?.phone : undefined;
    const preferences = await preferencesOf(tenant);
    const { quietHours } = preferences;
    const now = Date.now();
    const hold = decide({
      channel,
      message: open.message,
      broadcast: open.broadcast,
      cancelled: open.cancelledAt !== undefined,
      hasProvider: providers.length > 0,
      recipient,
      suppressed: address !== undefined && (await suppressions.has(tenant, address)),
      quietHours,
      tenantZone: (quietHours && (await findTenant(tenant))?.timezone) ?? 'UTC',
      now,
    });
    if (hold) return 'skip' in hold ? { state: 'skipped', answer: hold.skip } : hold;

    let letter: Letter;
    try {
      letter = write(delivery, open, recipient!, preferences);
    } catch (error) {
      // A template that fails on one recipient's values fails that recipient alone.
      if (error instanceof InvalidEventError) return { state: 'failed', answer: error.message };
      throw error;
    }
    // A signal is costly to make, and only a send that has waited can have been given up.
    const verdict = await dispatch(letter, () => Date.now() - now > 500 && context.signal.aborted);
    const { kind, answer } = verdict;
    if (kind === 'refused' && verdict.bounced && address) await suppressions.add(tenant, address, answer);
    if (kind !== 'later') return { state: kind === 'refused' ? 'failed' : kind, answer };

    const next = afterPutOff(context.received, verdict.afterMs, now);
    if (next === 'give up') return { state: 'failed', answer: `still refused after a day: ${answer}` };
    if (next !== 'retry') return next;
    throw verdict.afterMs === undefined ? new Error(answer) : new RetryAfterError(answer, verdict.afterMs);
  };
}
