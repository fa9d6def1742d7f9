import type { Fix, FixInput, LocationReportInput } from './generated.ts';
import type { Rejection, Screened } from './topic.ts';

export type { Fix };

/** A fix whose time is known. */
export interface Point extends Fix {
  at: number;
}

const MAX_TRUCK_LENGTH = 128;
const MAX_AHEAD_MS = 5 * 60_000;
const MAX_SPEED = 600;
const FULL_TURN = 360;
const MAX_ACCURACY = 1_000_000;

export function refuseTruck(id: unknown): string | undefined {
  if (typeof id !== 'string' || id === '') return 'the truck id is missing; it must be text';
  if (id.length > MAX_TRUCK_LENGTH && [...id.slice(0, 2 * MAX_TRUCK_LENGTH + 1)].length > MAX_TRUCK_LENGTH) {
    return `the truck id is longer than ${MAX_TRUCK_LENGTH} characters`;
  }
  return id.isWellFormed() ? undefined : 'the truck id is not valid Unicode';
}

/** Why a fix cannot be used, if it cannot. */
export function refuseFix({ at, lat, lon }: FixInput, receivedAt: number): string | undefined {
  if (!Number.isFinite(lat)) return 'latitude is missing or not a number';
  if (!Number.isFinite(lon)) return 'longitude is missing or not a number';
  if (Math.abs(lat) > 90) return `latitude ${lat} is outside ±90`;
  if (Math.abs(lon) > 180) return `longitude ${lon} is outside ±180`;
  if (lat === 0 && lon === 0) return 'the position is 0,0, which devices send when they have no fix';
  if (at == null) return undefined;
  if (!Number.isInteger(at)) return 'the time is not a whole number of milliseconds since 1970';
  if (at < 0) return 'the time is before 1970';
  if (at > receivedAt + MAX_AHEAD_MS)
    return 'the time is more than five minutes ahead; check the clock and its zone';
  return undefined;
}

const upTo = (max: number, value: unknown): number | null =>
  typeof value === 'number' && value >= 0 && value <= max ? value : null;

/** Devices say "unknown" with impossible values, such as speed -1 or heading 511. A clean fix is not copied. */
export function cleanFix(fix: FixInput): Fix {
  const at = fix.at ?? null;
  const speed = upTo(MAX_SPEED, fix.speed);
  const heading = upTo(FULL_TURN, fix.heading);
  const accuracy = upTo(MAX_ACCURACY, fix.accuracy);
  const unchanged =
    at === fix.at && speed === fix.speed && heading === fix.heading && accuracy === fix.accuracy;
  return unchanged ? (fix as Fix) : { at, lat: fix.lat, lon: fix.lon, speed, heading, accuracy };
}

/** Keeps a report's usable fixes, so that one bad fix never rejects its neighbours. */
export function screenReport<Report extends LocationReportInput>(
  report: Report,
  receivedAt: number,
): Screened<Report> {
  const refusal = refuseTruck(report.truck);
  if (refusal) return { refusal };
  if (!Array.isArray(report.fixes)) return { refusal: 'fixes must be a list' };
  // Nearly every report that is read from the topic is sound, and needs no copy.
  if (
    report.fixes.length > 0 &&
    report.fixes.every((fix) => fix && cleanFix(fix) === fix && !refuseFix(fix, receivedAt))
  )
    return { event: report, rejected: [] };

  const fixes: Fix[] = [];
  const rejected: Rejection[] = [];
  for (const [index, fix] of report.fixes.entries()) {
    const reason = fix ? refuseFix(fix, receivedAt) : 'the fix is empty';
    if (reason) rejected.push({ index, reason });
    else fixes.push(cleanFix(fix));
  }
  if (fixes.length === 0) return { refusal: rejected[0]?.reason ?? 'the report has no fixes' };
  return { event: { ...report, fixes }, rejected };
}
