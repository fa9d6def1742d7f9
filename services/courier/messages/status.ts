import { z } from 'zod';
import type { Counts } from './counts.ts';
import type { StoredMessage } from './store.ts';

export const summaryShape = z.looseObject({ id: z.string(), subject: z.string(), createdAt: z.string() });
const counts = z.object({ sent: z.int(), failed: z.int(), skipped: z.int(), pending: z.int() });
export const statusShape = summaryShape.extend({
  state: z.enum(['scheduled', 'sending', 'done', 'cancelled']),
  channels: z.record(z.string(), counts),
});

export type MessageStatus = z.infer<typeof statusShape>;

export function summaryOf({ message, createdAt, cancelledAt, totals }: StoredMessage): object {
  const { id, subject, to, sendAt, expiresAt } = message;
  const audience = to.all
    ? { all: true }
    : to.tag
      ? { tag: to.tag }
      : to.email
        ? { email: to.email }
        : { ids: to.ids };
  const time = (at: number | null): Date | undefined => (at === null ? undefined : new Date(at));
  return {
    id,
    subject,
    to: audience,
    totals,
    createdAt,
    sendAt: time(sendAt),
    expiresAt: time(expiresAt),
    cancelledAt,
  };
}

export function showStatus(stored: StoredMessage, channels: Record<string, Counts>): object {
  const { message, cancelledAt, fannedOut, round } = stored;
  const done = fannedOut >= round && Object.values(channels).every(({ pending }) => pending === 0);
  const state = cancelledAt
    ? 'cancelled'
    : done
      ? 'done'
      : (message.sendAt ?? 0) > Date.now()
        ? 'scheduled'
        : 'sending';
  return {
    ...summaryOf(stored),
    text: message.text,
    html: message.html ?? undefined,
    state,
    channels,
  };
}
