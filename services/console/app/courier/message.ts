import { Bell, Inbox, Mail, Smartphone } from 'lucide';
import { plural, type Tone } from '../kit/index.ts';

export const CHANNELS = { inbox: 'Inbox', email: 'Email', push: 'Push', sms: 'SMS' };
export const ICONS = { inbox: Inbox, email: Mail, push: Bell, sms: Smartphone };
export type Channel = keyof typeof CHANNELS;

export const OUTCOMES = { sent: 'Sent', failed: 'Failed', skipped: 'Skipped', pending: 'Pending' };
export type Outcome = keyof typeof OUTCOMES;
export type Counts = Record<Outcome, number>;
export const TONES: Record<Outcome, Tone> = {
  sent: 'good',
  failed: 'bad',
  skipped: 'plain',
  pending: 'info',
};

export interface Content {
  subject: string;
  text: string;
  html?: string;
}

export interface Summary {
  id: string;
  subject: string;
  to: { all?: true; tag?: string; email?: string; ids?: string[] | null };
  totals?: Partial<Record<Channel, number>>;
  createdAt: string;
  sendAt?: string;
  expiresAt?: string;
  cancelledAt?: string;
}

export interface Message extends Summary, Content {
  state: 'scheduled' | 'sending' | 'done' | 'cancelled';
  channels: Partial<Record<Channel, Counts>>;
}

/** What is given by channel, in the channels' order. */
export const byChannel = <Value>(values: Partial<Record<Channel, Value>> = {}): [Channel, Value][] =>
  (Object.keys(CHANNELS) as Channel[]).flatMap((channel): [Channel, Value][] =>
    values[channel] === undefined ? [] : [[channel, values[channel]]],
  );

export function audienceOf({ to: { all, tag, email, ids } }: Summary): string {
  if (all) return 'Everyone';
  if (tag) return `Tag ${tag}`;
  return (
    email ??
    (!ids?.length ? 'Chosen recipients' : ids.length > 3 ? plural(ids.length, 'recipient') : ids.join(', '))
  );
}
