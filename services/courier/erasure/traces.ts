import { type Delivery, type Message, type Topic, topics } from '../../../sdk/index.ts';
import { addressSubject, type Subject, type Trace, trace } from '../../base/erasure.ts';
import type { Platform } from '../../base/job.ts';
import { outcomeId, outcomeRecorder } from '../channels/outcomes.ts';
import { FANOUT } from '../messages/fanout.ts';
import { messageKey } from '../messages/store.ts';

export const ERASED_ANSWER = 'erased';

/** An alert's or a notice's address is a rule's or a dealer's, and does not go with a person. */
const causeOf = (erasedWith: string | null, address: string | null): Subject[] =>
  erasedWith ? [erasedWith as Subject] : address?.includes('@') ? [addressSubject(address)] : [];

const onlyRecipients = (erased: Map<Subject, string>): boolean =>
  [...erased.keys()].every((subject) => subject.startsWith('recipient/'));

export function courierTraces({ db, producer }: Platform): Trace[] {
  const record = outcomeRecorder(db);

  const messages = trace<Message>({
    topic: topics.messages,
    subjects: ({ erasedWith, to }) => [
      ...causeOf(erasedWith, to.email),
      ...(to.ids ?? []).map((id) => `recipient/${id}` as const),
    ],
    // The others must still get it. A copy under the same id is sent once, however often it is published.
    async passedOver(message, erased, group) {
      if (group !== FANOUT || !onlyRecipients(erased)) return;
      const ids = message.to.ids!.map((id) => erased.get(`recipient/${id}`) ?? id);
      await producer.send(topics.messages, { ...message, to: { ...message.to, ids } });
    },
  });

  const deliveries = (topic: Topic<Delivery, never>): Trace =>
    trace({
      topic,
      subjects: ({ erasedWith, recipient }) => [...causeOf(erasedWith, recipient), `recipient/${recipient}`],
      // Without an outcome, its message would stay pending for good.
      async passedOver({ tenant, message, recipient, channels, round }, erased, group) {
        const channel = channels.find((each) => each === group);
        const standIn = erased.get(`recipient/${recipient}`);
        if (!channel || !standIn) return;
        const _id = outcomeId(messageKey(tenant, message), channel, standIn);
        await record({ _id, state: 'skipped', answer: ERASED_ANSWER, at: new Date(), round });
      },
    });

  return [messages, deliveries(topics.deliveries), deliveries(topics.bulkDeliveries)];
}
