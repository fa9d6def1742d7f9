import type { Collection, Db } from 'mongodb';
import type { Message } from '../../../sdk/index.ts';
import { derivedId } from '../../base/ids.ts';
import { keepFirst } from '../../base/keep-first.ts';
import { merged } from '../../base/merged.ts';
import type { Channel } from '../recipients/recipient.ts';

/** A recipient's id, and the channels by which the message goes to them. */
export type Addressee = [id: string, channels: Channel[]];

export interface StoredMessage {
  /** Of a fixed length, whatever the message's id, so that it can start its outcomes' ids. */
  _id: string;
  tenant: string;
  /** As first seen. A later event under the same id changes nothing. */
  message: Message;
  createdAt: Date;
  cancelledAt?: Date;
  /** The last round that was asked for. */
  round: number;
  /** The last round whose deliveries are all in Kafka; -1 before the first. */
  fannedOut: number;
  /** Deliveries by channel, as far as the audience has been found. */
  totals: Partial<Record<Channel, number>>;
  /** While the audience is found: the last part of it, which may not have reached Kafka. */
  part?: { number: number; addressees: Addressee[]; bulk: boolean };
}

/** Leaves out what grows with the audience. */
export const WITHOUT_AUDIENCE = { 'message.to.ids': 0, part: 0 };

export const messagesOf = (db: Db): Collection<StoredMessage> => db.collection('messages');

export const messageKey = (tenant: string, id: string): string => `${tenant}/${derivedId('m', id)}`;

export const aboutMessage = (id: string): string => `message/${id}`;

/** Stores a message unless it is there, and gives what is stored. */
export function messageKeeper(db: Db): (message: Message, receivedAt: number) => Promise<StoredMessage> {
  const keep = merged((fresh: StoredMessage[]) => keepFirst(messagesOf(db), fresh));

  return (message, receivedAt) => {
    const { tenant, id, to } = message;
    const _id = messageKey(tenant, id);
    return keep({
      _id,
      tenant,
      message,
      createdAt: new Date(receivedAt),
      round: 0,
      fannedOut: -1,
      totals: to.email ? { email: 1 } : {},
    });
  };
}
