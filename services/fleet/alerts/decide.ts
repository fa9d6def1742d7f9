import type { FleetEvent } from '../../../sdk/index.ts';
import { coversTruck, type Rule } from './rules.ts';

export interface Alert {
  event: FleetEvent;
  rule: Rule;
}

/** An event, with the ids of the rules that alerted for it. */
export type Alerted = Pick<FleetEvent, 'tenant' | 'truck' | 'type' | 'geofence' | 'at'> & { rules: string[] };

export function matches(rule: Rule, event: FleetEvent): boolean {
  if (!coversTruck(rule, event.truck)) return false;
  if (rule.type === 'geofence') {
    const crossed = rule.on.some((way) => event.type === `geofence-${way}`);
    return crossed && (rule.geofences?.includes(event.geofence!) ?? true);
  }
  const spared = rule.type === 'long-stop' && rule.outsideGeofences && event.geofence !== null;
  return event.type === rule.type && event.rule === rule.id && !spared;
}

// Leaving is other news than entering, and so is another geofence.
const cooldownKey = (rule: string, { truck, type, geofence }: Omit<Alerted, 'rules'>): string =>
  `${rule} ${type} ${type.startsWith('geofence') ? geofence : ''} ${truck}`;

/**
 * The alerts that no cooldown holds back. It goes by the events' own times, and in both directions, so
 * that neither lag nor a late fix brings two alerts closer together.
 */
export function pastCooldown(alerts: Alert[], earlier: Alerted[]): Alert[] {
  const times = new Map<string, number[]>();
  const timesOf = (key: string): number[] => times.get(key) ?? times.set(key, []).get(key)!;
  for (const event of earlier)
    for (const rule of event.rules) timesOf(cooldownKey(rule, event)).push(event.at);

  return alerts.filter(({ event, rule }) => {
    const others = timesOf(cooldownKey(rule.id, event));
    if (others.some((at) => Math.abs(at - event.at) < rule.cooldownSeconds * 1000)) return false;
    others.push(event.at);
    return true;
  });
}
