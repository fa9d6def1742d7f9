import type { Db } from 'mongodb';
import { type Lead, type ReceivedLead, topics } from '../../sdk/index.ts';
import { addressSubject, deleteOfTenant, type Eraser, idsOf, type Subject, trace } from '../base/erasure.ts';
import { limitsOf } from '../base/rate-limit.ts';
import { adsOf, dealersOf } from './dealers/store.ts';
import { leadId } from './lead.ts';
import { accountsOf, rateName } from './marketplace/account.ts';
import { fittedOf } from './sources/late-mapping.ts';
import { sourcesOf } from './sources/store.ts';
import { cellsOf, countedLeadsOf, readingsOf, viewedAdsOf } from './stats/documents.ts';
import { ledgersOf } from './stats/ledger.ts';
import { placesOf } from './stats/poll.ts';
import { buyerKeys, keysIn, searchKeys } from './store/buyer.ts';
import { leadsOf } from './store/documents.ts';

const asBuyers = (keys: string[]): Subject[] => keys.map((key) => `buyer/${key}` as const);

const ofLead = (lead: Lead): Subject[] => [`lead/${lead.id}`, ...asBuyers(buyerKeys(lead))];

function ofReceived(lead: ReceivedLead): Subject[] {
  const { id, tenant, source, externalId, dealer, raw } = lead;
  // A body that fits no mapping has no fields, so any address in it counts.
  const keys = dealer === null ? [...buyerKeys(lead), ...keysIn(raw ?? '')] : buyerKeys(lead);
  return [`lead/${leadId(tenant, source, externalId ?? id)}`, ...asBuyers(keys)];
}

export const leadsEraser = (db: Db): Eraser => ({
  traces: [
    trace({ topic: topics.leadsReceived, subjects: ofReceived }),
    trace({ topic: topics.leadsEnriched, subjects: ofLead }),
    trace({ topic: topics.leadsStored, subjects: ofLead }),
  ],

  async linked({ tenant, kind, who }) {
    if (kind !== 'buyer') return [];
    const keys = searchKeys(who);
    const leads = await leadsOf(db).distinct('_id', { tenant, buyer: { $in: keys } });
    return [...asBuyers(keys), addressSubject(who), ...leads.map((id) => `lead/${id}` as const)];
  },

  async cutOff({ tenant, kind }) {
    if (kind === 'tenant') await deleteOfTenant(db, tenant, { byField: [sourcesOf], byId: [accountsOf] });
  },

  async erase({ tenant, kind, subjects }) {
    if (kind === 'buyer') await leadsOf(db).deleteMany({ tenant, _id: { $in: idsOf(subjects, 'lead') } });
    if (kind !== 'tenant') return;
    await deleteOfTenant(db, tenant, {
      byPrefix: [dealersOf, adsOf, fittedOf, readingsOf, viewedAdsOf, countedLeadsOf, cellsOf],
      byField: [leadsOf, sourcesOf],
      byId: [accountsOf, ledgersOf, placesOf],
    });
    await limitsOf(db).deleteOne({ _id: rateName(tenant) });
  },
});
