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
