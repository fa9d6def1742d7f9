import type { PushSubscription, Recipient } from '../../recipients/recipient.ts';
import type { Provider, Verdict } from '../provider.ts';
import type { Fcm } from './fcm.ts';
import { noticeOf, pushTtl, type PushVerdict } from './notice.ts';
import type { WebPush } from './web-push.ts';

export type RemoveSubscription = (recipient: Recipient, subscription: PushSubscription) => Promise<void>;

// One device that got it is enough, since another try would reach that device twice.
const PRECEDENCE: Verdict['kind'][] = ['sent', 'down', 'later', 'refused', 'skipped'];
const NO_FCM: PushVerdict = { kind: 'skipped', answer: 'no provider is set for FCM tokens' };

/** Sends to all of a recipient's devices. `remove` must not throw, or a push that was sent would be repeated. */
export function pushProvider(web: WebPush, fcm: Fcm | undefined, remove: RemoveSubscription): Provider {
  return {
    name: 'push',
    async send(letter) {
      const notice = noticeOf(letter);
      const ttl = pushTtl(letter);
      const verdicts = await Promise.all(
        letter.recipient.push!.map(async (subscription): Promise<Verdict> => {
          const verdict = await ('endpoint' in subscription
            ? web.send(subscription, notice, ttl)
            : (fcm?.send(subscription.fcmToken, notice, ttl) ?? NO_FCM));
          if (verdict.kind !== 'gone') return verdict;
          await remove(letter.recipient, subscription);
          return { kind: 'refused', answer: verdict.answer };
        }),
      );
      return verdicts.sort((one, other) => PRECEDENCE.indexOf(one.kind) - PRECEDENCE.indexOf(other.kind))[0]!;
    },
  };
}
