import { claimFormat } from '../base/formats.ts';
import type { Address, FindTenant, Job, Platform } from '../base/job.ts';
import { createCompressed } from '../base/mongo.ts';
import { attemptsOf, deliveriesOf } from './attempts.ts';
import { backlogTask } from './backlog-task.ts';
import { Backlog } from './backlog.ts';
import { deliveryRoutes } from './delivery-routes.ts';
import { webhooksEraser } from './erase.ts';
import { addresser, eventsOf } from './events.ts';
import { partnerRoutes } from './partner-routes.ts';
import { PartnerStore } from './partner-store.ts';
import { destinations, partnersOf } from './partners.ts';
import { sendStage } from './stage.ts';

export interface Webhooks extends Job {
  address: Address;
  deliveriesOf: (tenant: string, subject: string) => Promise<object[]>;
}

export function createWebhooks(platform: Platform, { findTenant }: { findTenant: FindTenant }): Webhooks {
  const { db } = platform;
  const known = destinations(platform);
  const backlog = new Backlog(platform, known);

  return {
    name: 'webhooks',
    routes: [
      ...partnerRoutes(platform, new PartnerStore(platform, known), backlog),
      ...deliveryRoutes(platform, known),
    ],
    stages: [sendStage(platform, known, backlog)],
    tasks: [backlogTask(platform, backlog, findTenant)],
    address: addresser(db),
    deliveriesOf: (tenant, subject) => deliveriesOf(db, tenant, subject),
    ...webhooksEraser(db),
    async prepare() {
      await claimFormat(db, 'webhooks', 1);
      await Promise.all(
        [eventsOf(db), attemptsOf(db)].map(({ collectionName }) => createCompressed(db, collectionName)),
      );
      await Promise.all([
        partnersOf(db).createIndexes([
          { key: { tenant: 1, createdAt: -1, _id: -1 } },
          { key: { backlogMark: 1 }, sparse: true },
        ]),
        eventsOf(db).createIndexes([{ key: { tenant: 1, about: 1 } }, { key: { tenant: 1, at: 1 } }]),
        attemptsOf(db).createIndex({ partner: 1, at: -1, _id: -1 }),
      ]);
    },
  };
}
