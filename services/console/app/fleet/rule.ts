import type { Channel } from '../courier/message.ts';
import { duration, plural } from '../kit/index.ts';

export const RULE_TYPES = {
  geofence: 'A truck crosses a geofence',
  speeding: 'A truck drives too fast',
  'long-stop': 'A truck stands too long',
  offline: 'A truck falls silent',
};

export interface Rule {
  id: string;
  name: string;
  type: keyof typeof RULE_TYPES;
  enabled: boolean;
  trucks?: string[];
  to?: { ids?: string[]; tag?: string; all?: true; email?: string };
  channels: Channel[];
  urgent: boolean;
  cooldownSeconds: number;
  smsPerDay: number;
  geofences?: string[];
  on?: string[];
  overKmh?: number;
  afterSeconds?: number;
  outsideGeofences?: boolean;
}

export function conditionOf({
  type,
  trucks,
  on,
  geofences,
  overKmh,
  afterSeconds = 0,
  outsideGeofences,
}: Rule): string {
  const who = trucks
    ? trucks.length === 1
      ? trucks[0]
      : `One of ${plural(trucks.length, 'truck')}`
    : 'A truck';
  const fences = geofences ? plural(geofences.length, 'chosen geofence') : 'any geofence';
  const does = {
    geofence: `${on?.map((way) => `${way}s`).join(' or ')} ${fences}`,
    speeding: `drives over ${overKmh} km/h`,
    'long-stop': `stands for ${duration(afterSeconds)}${outsideGeofences ? ' outside the geofences' : ''}`,
    offline: `is silent for ${duration(afterSeconds)}`,
  };
  return `${who} ${does[type]}`;
}

export function audienceOf({ to, channels }: Rule): string {
  if (!to) return 'Webhooks only';
  const ids = to.ids && (to.ids.length > 2 ? plural(to.ids.length, 'recipient') : to.ids.join(' and '));
  const who = to.email ?? ids ?? (to.all ? 'All recipients' : `Recipients tagged ${to.tag}`);
  return `${who}, by ${channels.map((channel) => (channel === 'sms' ? 'SMS' : channel)).join(', ')}`;
}
