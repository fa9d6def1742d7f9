import { LRUCache } from 'lru-cache';
import type { Db } from 'mongodb';
import { findById } from '../../base/find-by-id.ts';
import { Lookup } from '../../base/lookup.ts';
import { messageKey, messagesOf, type StoredMessage, WITHOUT_AUDIENCE } from '../messages/store.ts';
import { compile, type Render } from '../messages/templates.ts';

export interface OpenMessage extends StoredMessage {
  render: Render;
  broadcast: boolean;
}

// Texts can be large, and only a few messages are on their way at a time.
const MESSAGES_KEPT = 500;

/** The message behind a delivery. It is read again each second, which is how a cancellation reaches the channels. */
export function openMessages(db: Db): (tenant: string, id: string) => Promise<OpenMessage | undefined> {
  const find = findById(messagesOf(db), WITHOUT_AUDIENCE);
  const renders = new LRUCache<string, Render>({ max: MESSAGES_KEPT });

  const open = new Lookup<OpenMessage>(async (key) => {
    const slash = key.indexOf('/');
    const stored = await find(messageKey(key.slice(0, slash), key.slice(slash + 1)));
    if (!stored) return undefined;
    const { broadcast, to } = stored.message;
    if (!renders.has(key)) renders.set(key, compile(stored.message));
    return { ...stored, render: renders.get(key)!, broadcast: broadcast ?? (to.all || to.tag !== null) };
  }, MESSAGES_KEPT);
  return (tenant, id) => open.get(`${tenant}/${id}`);
}
