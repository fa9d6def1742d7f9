import { formatTime } from './format.ts';

export const ZONES = ['UTC', ...Intl.supportedValuesOf('timeZone')];

/** What a `datetime-local` field holds, read on a zone's clocks: 2027-01-31T09:00:00+01:00. */
export function instantOf(local: string, zone: string): string {
  const offsetAt = (at: string): string =>
    /[+-]\d\d:\d\d/.exec(formatTime(at, zone, { timeZoneName: 'longOffset' }))?.[0] ?? 'Z';
  const time = `${local}:00`.slice(0, 19);
  // The server refuses what is not a time, and says so.
  if (Number.isNaN(Date.parse(`${time}Z`))) return local;
  // The first offset is a guess, which is wrong in the hours around a change of the clocks.
  return time + offsetAt(time + offsetAt(`${time}Z`));
}
