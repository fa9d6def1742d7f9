import type { VNode } from 'preact';
import { api, Badge, path, plural, type Tone } from '../kit/index.ts';

export interface Attempt {
  subject: string;
  at: string;
  outcome: 'sent' | 'refused' | 'failed';
  status?: number;
  answer?: string;
  ms: number;
}

/** Of attempts, deliveries and notices. */
export const TONES: Record<string, Tone> = {
  sent: 'good',
  pending: 'warn',
  failed: 'bad',
  refused: 'bad',
  skipped: 'plain',
  cancelled: 'plain',
};

export const Outcome = ({ outcome, status }: Attempt): VNode => (
  <Badge tone={TONES[outcome]}>
    {outcome} {status}
  </Badge>
);

export async function resend(partner: string, which: object, idempotencyKey?: string): Promise<string> {
  const { deliveries } = await api.post<{ deliveries: number }>(path`/v1/partners/${partner}/resend`, which, {
    idempotencyKey,
  });
  return `${plural(deliveries, 'delivery', 'deliveries')} will be sent again.`;
}
