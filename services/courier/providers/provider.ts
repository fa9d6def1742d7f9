import type { Recipient } from '../recipients/recipient.ts';

/** One message for one person, ready to go. */
export interface Letter {
  /** The same for every try and every repeat: letters, digits and `_`. */
  id: string;
  tenant: string;
  message: string;
  /** It has an address for the channel. */
  recipient: Recipient;
  /** On one line. */
  subject: string;
  text: string;
  html?: string;
  /** The tenant's own sender, as far as it has one. */
  sender: { name?: string; address?: string };
  replyTo?: string;
  /** For a broadcast: where one click unsubscribes. */
  unsubscribeUrl?: string;
  createdAt: number;
  expiresAt?: number;
}

/** `answer` is the provider's own word, short and without secrets. */
export type Verdict =
  | { kind: 'sent'; answer: string }
  /** It will never work. `bounced`: the address itself is dead. */
  | { kind: 'refused'; answer: string; bounced?: boolean }
  /** No provider is set for any address that the recipient has. */
  | { kind: 'skipped'; answer: string }
  /** This one may work later; others are not affected. */
  | { kind: 'later'; answer: string; afterMs?: number }
  /** The provider fails or throttles everyone, so the second provider takes over, or the channel pauses. */
  | { kind: 'down'; answer: string; afterMs?: number };

export interface Provider {
  name: string;
  /** Never throws for what the provider or the network does, and ends within about 15 seconds. */
  send(letter: Letter): Promise<Verdict>;
  close?(): unknown;
}

export interface ChannelProviders {
  /** The first, then those for its outages. Empty where the operator has set none. */
  providers: Provider[];
  /** Sends at once in a process. */
  concurrency: number;
  /** Sends a second for each provider, across processes. */
  rate?: number;
}
