import { addressSubject, deleteOfTenant, type Eraser, idsOf } from '../../base/erasure.ts';
import type { Platform } from '../../base/job.ts';
import { startingWith } from '../../base/mongo.ts';
import { inboxOf, inboxPrefix } from '../channels/inbox.ts';
import { outcomesOf } from '../channels/outcomes.ts';
import { suppressionKey, suppressionsOf } from '../channels/suppressions.ts';
import { messagesOf } from '../messages/store.ts';
import { preferencesOf } from '../preferences.ts';
import { recipientKey, recipientsOf } from '../recipients/recipient.ts';
import { blankMessages, renameRecipient } from './messages.ts';
import { courierTraces } from './traces.ts';

export function courierEraser(platform: Platform): Eraser {
  const { db } = platform;
  return {
    traces: courierTraces(platform),

    async linked({ tenant, kind, who }) {
      if (kind !== 'recipient') return [];
      const { email, phone } = (await recipientsOf(db).findOne({ _id: recipientKey(tenant, who) })) ?? {};
      return [email, phone].flatMap((address) => (address ? addressSubject(address) : []));
    },

    async cutOff({ tenant, kind, who }) {
      if (kind === 'recipient') await recipientsOf(db).deleteOne({ _id: recipientKey(tenant, who) });
    },

    async erase(erasure) {
      const { tenant, kind, who, subjects, at } = erasure;
      if (kind === 'tenant') {
        const byPrefix = [recipientsOf, inboxOf, outcomesOf, messagesOf, suppressionsOf];
        return deleteOfTenant(db, tenant, { byPrefix, byId: [preferencesOf] });
      }
      await blankMessages(db, erasure, { 'message.erasedWith': { $type: 'string', $in: subjects } });

      const addresses = idsOf(subjects, 'address');
      if (addresses.length > 0) {
        await blankMessages(db, erasure, {
          'message.erasedWith': null,
          createdAt: { $lte: at },
          $expr: { $in: [{ $toLower: '$message.to.email' }, { $literal: addresses }] },
        });
        await suppressionsOf(db).deleteMany({
          _id: { $in: addresses.map((each) => suppressionKey(tenant, each)) },
        });
      }
      if (kind !== 'recipient') return;
      await inboxOf(db).deleteMany({ _id: startingWith(inboxPrefix(tenant, who)) });
      await renameRecipient(db, erasure);
    },
  };
}
