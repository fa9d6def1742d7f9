import { avroSchemas } from './generated.ts';
import type * as events from './generated.ts';
import { screenReport } from './locations.ts';
import { defineTopic } from './topic.ts';

const deliveries = {
  schema: avroSchemas.Delivery,
  key: ({ tenant, recipient }: events.DeliveryInput): string => `${tenant}/${recipient}`,
};

const byDealer = ({ tenant, dealer, id }: { tenant: string; dealer?: string | null; id: string }): string =>
  `${tenant}/${dealer ?? id}`;

const leads = { schema: avroSchemas.Lead, key: byDealer };

export const topics = {
  locations: defineTopic<events.LocationReport, events.LocationReportInput>({
    name: 'locations',
    schema: avroSchemas.LocationReport,
    key: ({ tenant, truck }) => `${tenant}/${truck}`,
    retention: 14,
    screen: screenReport,
  }),
  fleetEvents: defineTopic<events.FleetEvent, events.FleetEventInput>({
    name: 'fleet.events',
    schema: avroSchemas.FleetEvent,
    key: ({ tenant, truck }) => `${tenant}/${truck}`,
  }),
  messages: defineTopic<events.Message, events.MessageInput>({
    name: 'messages',
    schema: avroSchemas.Message,
    key: ({ tenant, about, id }) => `${tenant}/${about ?? id}`,
    flushFirst: true,
  }),
  deliveries: defineTopic<events.Delivery, events.DeliveryInput>({ ...deliveries, name: 'deliveries' }),
  bulkDeliveries: defineTopic<events.Delivery, events.DeliveryInput>({
    ...deliveries,
    name: 'deliveries.bulk',
  }),
  leadsReceived: defineTopic<events.ReceivedLead, events.ReceivedLeadInput>({
    name: 'leads.received',
    schema: avroSchemas.ReceivedLead,
    key: byDealer,
    flushFirst: true,
  }),
  leadsEnriched: defineTopic<events.Lead, events.LeadInput>({ ...leads, name: 'leads.enriched' }),
  leadsStored: defineTopic<events.Lead, events.LeadInput>({ ...leads, name: 'leads.stored' }),
  adStats: defineTopic<events.AdStats, events.AdStatsInput>({
    name: 'ads.stats',
    schema: avroSchemas.AdStats,
    key: byDealer,
  }),
  webhooks: defineTopic<events.Webhook, events.WebhookInput>({
    name: 'webhooks',
    schema: avroSchemas.Webhook,
    key: ({ tenant, about }) => `${tenant}/${about}`,
  }),
};
