import { defineStage, type Lead, type Stage, topics, type WebhookInput } from '../../sdk/index.ts';
import { showLead } from './lead.ts';
import { LEAD_BATCHES } from './store/stage.ts';

/** Gives one event for each partner. The partners are fixed the first time. */
export type Address = (event: {
  tenant: string;
  type: 'lead';
  about: string;
  subject: string;
  payload: string;
  at: number;
}) => Promise<WebhookInput[]>;

export const forwardStage = (address: Address): Stage<Lead> =>
  defineStage({
    ...LEAD_BATCHES,
    name: 'lead-forward',
    from: topics.leadsStored,
    async handleBatch(batch, { emit }) {
      const addressed = await Promise.all(
        batch.map(({ event: lead }) =>
          address({
            tenant: lead.tenant,
            type: 'lead',
            about: lead.dealer,
            subject: lead.id,
            payload: JSON.stringify(showLead(lead)),
            at: lead.receivedAt,
          }),
        ),
      );
      for (const [index, webhooks] of addressed.entries())
        for (const webhook of webhooks) emit(topics.webhooks, webhook, batch[index]);
    },
  });
