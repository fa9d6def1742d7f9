import type { Db } from 'mongodb';
import { OutageError } from '../../../sdk/index.ts';
import { Breakers } from '../../base/breakers.ts';
import { rateLimit } from '../../base/rate-limit.ts';
import { slots } from '../../base/slots.ts';
import type { ChannelProviders, Letter, Verdict } from '../providers/provider.ts';

export type Dispatch = (
  letter: Letter,
  abandoned: () => boolean,
) => Promise<Exclude<Verdict, { kind: 'down' }>>;

/** Sends through the first provider that is up, within its rate. With none up, the channel has an outage. */
export function dispatcher(db: Db, { providers, concurrency, rate }: ChannelProviders): Dispatch {
  const slot = slots(concurrency);
  const breakers = new Breakers();
  const lines = providers.map((provider) => ({
    provider,
    turn: rate && rateLimit(db, provider.name, rate),
    lastAnswer: '',
  }));

  const send: Dispatch = async (letter, abandoned) => {
    for (const line of lines) {
      const { provider, turn } = line;
      if (breakers.waitMs(provider.name) > 0) continue;
      if (turn) await turn();
      // After a long wait for its turn, the partition may be another process's, which sends this too.
      if (abandoned()) throw new OutageError('The send was given up.');
      const verdict = await provider.send(letter);
      if (verdict.kind !== 'down') {
        breakers.succeeded(provider.name);
        return verdict;
      }
      breakers.failed(provider.name, verdict.afterMs);
      line.lastAnswer = verdict.answer;
    }
    throw new OutageError(
      lines.map(({ provider, lastAnswer }) => `${provider.name} is down: ${lastAnswer}`).join('; '),
    );
  };
  return (letter, abandoned) => slot(() => send(letter, abandoned));
}

/**
 * Handlers at once: enough to keep every send slot busy while others look up and record. Under a rate
 * limit it is about a second's worth, so that a single message never queues long behind a broadcast.
 */
export const handlersFor = ({ concurrency, rate = Infinity }: ChannelProviders): number =>
  Math.max(1, Math.min(Math.ceil(rate), Math.max(256, 3 * concurrency)));
