import type { Message } from '../../../sdk/index.ts';
import type { Channel, Recipient } from '../recipients/recipient.ts';
import { type QuietHours, quietUntil } from './quiet-hours.ts';

export interface Circumstances {
  channel: Channel;
  message: Pick<Message, 'expiresAt' | 'urgent'>;
  broadcast: boolean;
  cancelled: boolean;
  hasProvider: boolean;
  recipient?: Recipient;
  suppressed: boolean;
  quietHours?: QuietHours | null;
  /** For a recipient without a zone. */
  tenantZone: string;
  now: number;
}

const ADDRESSES = { email: 'email address', sms: 'phone number', push: 'push subscription' };

/** Why a delivery is skipped, when it may go, or nothing if it goes now. */
export function decide(given: Circumstances): { skip: string } | { waitUntil: number } | undefined {
  const { channel, message, recipient, quietHours, now } = given;
  if (given.cancelled) return { skip: 'the message was cancelled' };
  if (now >= (message.expiresAt ?? Infinity)) return { skip: 'the message expired' };
  if (!given.hasProvider) return { skip: `no ${channel} provider is set up` };
  if (!recipient) return { skip: 'there is no such recipient' };
  if (recipient.optOuts?.includes(channel)) return { skip: `the recipient opted out of ${channel}` };
  if (channel === 'inbox') return undefined;

  const address =
    channel === 'email' ? recipient.email : channel === 'sms' ? recipient.phone : recipient.push?.[0];
  if (!address) return { skip: `the recipient has no ${ADDRESSES[channel]}` };
  if (channel === 'email' && given.broadcast && recipient.optOuts?.includes('broadcasts')) {
    return { skip: 'the recipient unsubscribed from broadcasts' };
  }
  if (given.suppressed) return { skip: 'the address is suppressed after a hard bounce' };

  const loudAt =
    quietHours && !message.urgent && quietUntil(now, quietHours, recipient.timezone ?? given.tenantZone);
  return loudAt ? { waitUntil: Math.min(loudAt, message.expiresAt ?? Infinity) } : undefined;
}

// After these a delivery is parked between tries, so that a failing destination never fills the waiting limit.
const QUICK_TRIES = 3;
const GIVE_UP_AFTER_MS = 24 * 3_600_000;
const LONGEST_OWN_REST_MS = 15 * 60_000;

/** What follows when a provider says "later", perhaps with a wait of its own. */
export function afterPutOff(
  { receivedAt, attempt }: { receivedAt: number; attempt: number },
  askedMs = 0,
  now: number,
): 'retry' | 'give up' | { waitUntil: number } {
  const ageMs = now - receivedAt;
  if (ageMs > GIVE_UP_AFTER_MS) return 'give up';
  if (attempt < QUICK_TRIES && ageMs < 60_000 && askedMs <= 5000) return 'retry';
  const restMs = Math.max(askedMs, Math.min(LONGEST_OWN_REST_MS, 2000 + ageMs / 4));
  return { waitUntil: now + Math.min(restMs, GIVE_UP_AFTER_MS) };
}
