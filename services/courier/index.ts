import { claimFormat } from '../base/formats.ts';
import type { FindTenant, Job, Platform } from '../base/job.ts';
import { createClustered } from '../base/mongo.ts';
import { inboxOf, inboxProvider, inboxRoutes } from './channels/inbox.ts';
import { openMessages } from './channels/open-messages.ts';
import { type Outcome, outcomeId, outcomesOf, prepareOutcomes, recordReport } from './channels/outcomes.ts';
import { channelStage } from './channels/stage.ts';
import { createSuppressions } from './channels/suppressions.ts';
import { createUnsubscribe } from './channels/unsubscribe.ts';
import { courierEraser } from './erasure/index.ts';
import { fanoutStage } from './messages/fanout.ts';
import { messageIntake } from './messages/intake.ts';
import { messageRoutes } from './messages/routes.ts';
import { messageKey, messagesOf } from './messages/store.ts';
import { tenantPreferences } from './preferences.ts';
import { type DirectMail, sendDirectly } from './providers/email/direct.ts';
import { createProviders } from './providers/index.ts';
import { createRecipients } from './recipients/index.ts';
import { CHANNELS } from './recipients/recipient.ts';

export interface Courier extends Job {
  /** Sends past every topic and store. Gives why it failed, if it did. */
  sendMail: (mail: DirectMail) => Promise<string | undefined>;
  /** How a notice to one email address has fared. */
  noticeOf: (tenant: string, id: string, email: string) => Promise<Pick<Outcome, 'state'>>;
}

export function createCourier(platform: Platform, { findTenant }: { findTenant: FindTenant }): Courier {
  const { db } = platform;
  const preferences = tenantPreferences(db);
  const recipients = createRecipients(platform, preferences.of);
  const suppressions = createSuppressions(db);
  const unsubscribe = createUnsubscribe(platform, (tenant, id) =>
    recipients.optOut(tenant, id, 'broadcasts'),
  );
  const intake = messageIntake(platform);
  const outside = createProviders(platform, {
    removeSubscription: (recipient, subscription) => recipients.removeSubscription(recipient, subscription),
    report: ({ tenant, message, recipient }, outcome) =>
      recordReport(db, outcomeId(messageKey(tenant, message), 'sms', recipient), outcome, {
        // A report on an SMS from before an erasure must not name its recipient again.
        upsert: !platform.erasures.hides(tenant, `recipient/${recipient}`, 0),
      }),
  });

  const providers = { ...outside, inbox: inboxProvider(db) };
  const services = {
    platform,
    findTenant,
    suppressions,
    openMessage: openMessages(db),
    preferencesOf: preferences.of,
    unsubscribeUrl: unsubscribe.urlFor,
  };

  return {
    name: 'courier',
    ...courierEraser(platform),
    routes: [
      ...[intake, recipients, preferences, suppressions, unsubscribe, outside].flatMap(
        ({ routes }) => routes,
      ),
      ...messageRoutes(platform),
      ...inboxRoutes(db),
    ],
    entrances: [intake.entrance],
    stages: [
      fanoutStage(platform, findTenant),
      ...CHANNELS.map((channel) => channelStage(channel, providers[channel], services)),
    ],
    sendMail: (mail) => sendDirectly(outside.email.providers, mail),
    async noticeOf(tenant, id, email) {
      const _id = outcomeId(messageKey(tenant, id), 'email', email);
      const projection = { _id: 0, state: 1, answer: 1, at: 1 };
      return (await outcomesOf(db).findOne({ _id }, { projection })) ?? { state: 'pending' };
    },
    async prepare() {
      await claimFormat(db, 'courier', 1);
      await Promise.all([
        recipients.prepare(),
        outside.prepare(),
        messagesOf(db).createIndex({ tenant: 1, 'message.unlisted': 1, createdAt: -1, _id: -1 }),
        messagesOf(db).createIndex(
          { tenant: 1, 'message.erasedWith': 1 },
          { partialFilterExpression: { 'message.erasedWith': { $type: 'string' } } },
        ),
        prepareOutcomes(db),
        createClustered(db, inboxOf(db).collectionName),
      ]);
    },
    close: () => outside.close(),
  };
}
