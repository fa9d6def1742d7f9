import { DateTime, Duration } from 'luxon';
import type { FleetEvent, MessageInput } from '../../../sdk/index.ts';
import { derivedId } from '../../base/ids.ts';
import type { Alert } from './decide.ts';

function lengthOf(seconds: number): string {
  const rounded = seconds < 60 ? Math.max(1, Math.round(seconds)) : Math.round(seconds / 60) * 60;
  return Duration.fromObject({ days: 0, hours: 0, minutes: 0, seconds: rounded }, { locale: 'en' })
    .normalize()
    .toHuman({ showZeros: false });
}

/** One line that says what happened, with the truck by its name where it has one. */
export function summarise(event: FleetEvent, truck = event.truck): string {
  const { type, geofenceName, seconds, speed, distance } = event;
  const where = geofenceName === null ? '' : ` in ${geofenceName}`;
  const length = lengthOf(seconds ?? 0);
  switch (type) {
    case 'trip-start':
      return `${truck} set off${where}`;
    case 'stop':
      return `${truck} stopped${where} after ${((distance ?? 0) / 1000).toFixed(1)} km`;
    case 'geofence-enter':
      return `${truck} entered ${geofenceName}`;
    case 'geofence-leave':
      return `${truck} left ${geofenceName}${seconds === null ? '' : ` after ${length}`}`;
    case 'speeding':
      return `${truck} drove ${Math.round((speed ?? 0) * 3.6)} km/h${where}`;
    case 'long-stop':
      return `${truck} has stood still for ${length}${where}`;
    default:
      return `${truck} has not reported for ${length}`;
  }
}

const messageId = (event: string, rule: string): string => derivedId('alert', event, rule);

/** For a rule with an audience. Users' names in it are never read as a template. */
export function alertMessage(
  { event, rule }: Alert,
  channels: MessageInput['channels'],
  zone: string,
  truckName?: string,
): MessageInput {
  const { tenant, truck, at, lat, lon } = event;
  const summary = summarise(event, truckName);
  const time = DateTime.fromMillis(at, { zone, locale: 'en' }).toFormat('d MMM HH:mm ZZZZ');
  const place = lat === null || lon === null ? '' : `, at ${lat.toFixed(5)}, ${lon.toFixed(5)}`;
  return {
    id: messageId(event.id, rule.id),
    tenant,
    about: truck,
    erasedWith: `truck/${truck}`,
    to: rule.to!,
    channels,
    subject: summary.slice(0, 500).toWellFormed(),
    text: `${summary} (${time}${place}). Rule: ${rule.name}`,
    urgent: rule.urgent,
    literal: true,
    broadcast: false,
  };
}
