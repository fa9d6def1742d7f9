import type { Flow } from '../../sdk/index.ts';
import { type Accounts, createAccounts } from '../accounts/index.ts';
import type { Job, Platform } from '../base/job.ts';
import { createCourier } from '../courier/index.ts';
import { createErasure } from '../erasure/index.ts';
import { createFleet } from '../fleet/index.ts';
import { createLeads } from '../leads/index.ts';
import { createOps } from '../ops/index.ts';
import { createWebhooks } from '../webhooks/index.ts';
import { writes } from './writes.ts';

// The longest way that an event and what follows from it can take: a lead is enriched, stored and
// made a notice, which is fanned out and emailed.
const LONGEST_FLOW = 5;

/** Makes every job, and hands each the functions that it needs of the others. */
export function createJobs(platform: Platform): { accounts: Accounts; jobs: Job[] } {
  const accounts: Accounts = createAccounts(platform, {
    sendMail: (mail) => courier.sendMail(mail),
    findDealer: (tenant, id) => leads.findDealer(tenant, id),
    dealersWithEmail: (email) => leads.dealersWithEmail(email),
  });
  const webhooks = createWebhooks(platform, accounts);
  const courier = createCourier(platform, accounts);
  const leads = createLeads(platform, {
    findTenant: accounts.findTenant,
    address: webhooks.address,
    deliveriesOf: webhooks.deliveriesOf,
    noticeOf: courier.noticeOf,
  });
  const jobs = [
    createFleet(platform, { ...accounts, address: webhooks.address }),
    leads,
    courier,
    webhooks,
    accounts,
  ];

  const groups = groupsOf(jobs);
  const erasure = createErasure(platform, jobs, accounts.gate);
  const ops = createOps(platform, accounts.gate, { groups, writes, depth: LONGEST_FLOW }, erasure.hides);
  return { accounts, jobs: [...jobs.map(erasure.guard), erasure, ops] };
}

export const groupsOf = (jobs: Job[]): Flow['groups'] =>
  jobs
    .flatMap((job) => job.stages ?? [])
    .map(({ name, from }) => ({ name, topics: from.map((topic) => topic.name) }));
