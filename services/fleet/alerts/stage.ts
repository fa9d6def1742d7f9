import { defineStage, type FleetEvent, type Stage, topics } from '../../../sdk/index.ts';
import { findAll } from '../../base/find-by-id.ts';
import { ofKnownTenants } from '../../base/known-tenants.ts';
import { insertNew } from '../../base/mongo.ts';
import type { Fleet } from '../fleet.ts';
import { labelLookup } from '../trucks/labels.ts';
import type { FindWatches } from '../watches.ts';
import { matches, pastCooldown } from './decide.ts';
import { alertedAround, eventKey, eventsOf, showEvent, type StoredEvent } from './events.ts';
import { withinSmsCap } from './sms-cap.ts';
import { alertMessage } from './wording.ts';

export const FLEET_ALERTS = 'fleet-alerts';

export function alertStage(
  { platform: { db }, findTenant, address }: Fleet,
  findWatches: FindWatches,
  keepMs: number,
): Stage<FleetEvent> {
  const findLabel = labelLookup(db);

  async function unseen(events: FleetEvent[]): Promise<FleetEvent[]> {
    const distinct = [...new Map(events.map((event) => [eventKey(event), event])).values()];
    const stored = await findAll(eventsOf(db), distinct.map(eventKey), { _id: 1 });
    return distinct.filter((_event, index) => !stored[index]);
  }

  async function zonesOf(tenants: string[]): Promise<Map<string, string>> {
    const known = await Promise.all(tenants.map(findTenant));
    return new Map(known.map((tenant) => [tenant!.id, tenant!.timezone]));
  }

  const toWebhooks = (record: StoredEvent): ReturnType<typeof address> =>
    address({
      tenant: record.tenant,
      type: `fleet.${record.type.replace(/-(enter|leave)$/, '')}`,
      about: record.truck,
      subject: record.id,
      payload: JSON.stringify(showEvent(record)),
      at: record.at.getTime(),
    });

  return defineStage({
    name: FLEET_ALERTS,
    from: topics.fleetEvents,
    emits: [topics.messages, topics.webhooks],
    batchSize: 2000,
    async handleBatch(batch, { emit, flush, fail }) {
      const events = await unseen((await ofKnownTenants(batch, findTenant, fail)).map(({ event }) => event));
      const watches = await findWatches(events.map(({ tenant }) => tenant));
      const zones = await zonesOf([...watches.keys()]);
      const matching = events.flatMap((event) =>
        watches.get(event.tenant)!.rules.flatMap((rule) => (matches(rule, event) ? { event, rule } : [])),
      );
      const alerts = pastCooldown(matching, await alertedAround(db, matching));
      const bySms = await withinSmsCap(db, alerts, zones);

      const labels = await Promise.all(events.map(({ tenant, truck }) => findLabel(tenant, truck)));
      const expiresAt = new Date(Date.now() + keepMs);
      const records = new Map<FleetEvent, StoredEvent>(
        events.map((event, index) => [
          event,
          {
            _id: eventKey(event),
            ...event,
            truckName: labels[index]!.name,
            at: new Date(event.at),
            alerted: false,
            alerts: [],
            expiresAt,
          },
        ]),
      );
      for (const alert of alerts) {
        const { event, rule } = alert;
        const record = records.get(event)!;
        const wanted = rule.to ? rule.channels : [];
        const channels = wanted.filter((channel) => channel !== 'sms' || bySms.has(alert));
        const message =
          channels.length > 0
            ? alertMessage(alert, channels, zones.get(event.tenant)!, record.truckName)
            : undefined;
        if (message) emit(topics.messages, message);
        const smsCapped = channels.length < wanted.length || undefined;
        record.alerted = true;
        record.alerts.push({ rule: rule.id, name: rule.name, message: message?.id, smsCapped });
      }
      const alerted = [...records.values()].filter((record) => record.alerted);
      for (const webhook of (await Promise.all(alerted.map(toWebhooks))).flat())
        emit(topics.webhooks, webhook);

      // Recorded last: a crash in between sends the same ids again, which the courier and webhooks see through.
      await flush();
      await insertNew(eventsOf(db), [...records.values()]);
    },
  });
}
