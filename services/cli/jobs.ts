import { type Accounts, createAccounts } from '../accounts/index.ts';
import type { Job, Platform } from '../base/job.ts';
import { createCourier } from '../courier/index.ts';
import { createErasure } from '../erasure/index.ts';
import { createFleet } from '../fleet/index.ts';
import { createLeads } from '../leads/index.ts';
import type { BuiltInFlow } from '../ops/flow-routes.ts';
import { createOps } from '../ops/index.ts';
import { createWebhooks } from '../webhooks/index.ts';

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
  ].map(keptToItsEmits);

  const erasure = createErasure(platform, jobs, accounts.gate);
  const ops = createOps(
    platform,
    accounts.gate,
    { groups: groupsOf(jobs), depth: LONGEST_FLOW },
    erasure.hides,
  );
  return { accounts, jobs: [...jobs.map(erasure.guard), erasure, ops] };
}

/** The console draws the flow from the stages' `emits`, so a built-in one that names none may emit nothing. */
const keptToItsEmits = (job: Job): Job => ({
  ...job,
  stages: job.stages?.map((stage) => ({ emits: [], ...stage })),
});

export const groupsOf = (jobs: Job[]): BuiltInFlow['groups'] =>
  jobs
    .flatMap((job) => job.stages ?? [])
    .map(({ name, from, emits = [] }) => ({
      name,
      topics: from.map((topic) => topic.name),
      // What a stage hands back to its own topic is no step in the flow.
      writes: emits.filter((topic) => !from.includes(topic)).map((topic) => topic.name),
    }));
