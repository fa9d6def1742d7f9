import { api, instantOf } from '../kit/index.ts';
import type { Channel, Content } from './message.ts';

/** The values of the form. */
export interface Draft extends Partial<Content> {
  to: 'all' | 'tag' | 'ids';
  tag?: string;
  ids?: string[];
  channels: Channel[];
  only?: Partial<Record<Channel, string>>;
  sendAt?: string;
  expiresAt?: string;
}

export interface Preview {
  size: number;
  channels: Partial<Record<Channel, number>>;
  sample: Content & { recipient?: string };
}

export const requestOf = ({ to, tag, ids, sendAt, expiresAt, ...rest }: Draft, zone: string): object => ({
  ...rest,
  to: { all: { all: true }, tag: { tag: tag?.trim() }, ids: { ids } }[to],
  sendAt: sendAt && instantOf(sendAt, zone),
  expiresAt: expiresAt && instantOf(expiresAt, zone),
});

export const previewOf = (request: object, signal?: AbortSignal): Promise<Preview> =>
  api.post('/v1/messages/preview', request, { signal });
