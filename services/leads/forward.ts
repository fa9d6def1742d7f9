import { defineStage, type Lead, type Stage, topics } from '../../sdk/index.ts';
import type { Address } from '../base/job.ts';
import { showLead } from './lead.ts';
import { LEAD_BATCHES } from './store/stage.ts';

export const forwardStage = (address: Address): Stage<Lead> =>
  defineStage({
    ...LEAD_BATCHES,
    name: 'lead-forward',
    from: topics.leadsStored,
    emits: [topics.webhooks],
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
