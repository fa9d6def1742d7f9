/** The topics that built-in groups write to, from which the console draws the flow. */
export const writes: Record<string, string[]> = {
  movement: ['fleet.events'],
  'fleet-alerts': ['messages', 'webhooks'],
  'lead-enrich': ['leads.enriched'],
  'lead-store': ['leads.stored'],
  'lead-forward': ['webhooks'],
  'lead-notify': ['messages'],
  'message-fanout': ['deliveries', 'deliveries.bulk'],
};
