import { z } from 'zod';
import { describeError, type Disk } from '../../../sdk/index.ts';

export const finding = z.object({
  check: z.enum([
    'settings',
    'connections',
    'rights',
    'topics',
    'schemas',
    'shards',
    'clocks',
    'disk',
    'providers',
  ]),
  subject: z.string(),
  state: z.enum(['ok', 'skipped', 'warning', 'failed']),
  detail: z.string(),
  remedy: z.string().optional(),
});
export type Finding = z.infer<typeof finding>;
export type Verdict = Omit<Finding, 'check' | 'subject'>;

export const ok = (detail: string): Verdict => ({ state: 'ok', detail });
export const skipped = (detail: string): Verdict => ({ state: 'skipped', detail });
export const warning = (detail: string, remedy: string): Verdict => ({ state: 'warning', detail, remedy });
export const failed = (detail: string, remedy: string): Verdict => ({ state: 'failed', detail, remedy });

const PATIENCE_MS = 12_000;
const NAMES_SHOWN = 5;

export const some = (names: string[]): string =>
  names.slice(0, NAMES_SHOWN).join(', ') +
  (names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '');

/** Runs one check, which may throw or hang without harm to the others. */
export async function examine(
  check: Finding['check'],
  subject: string,
  look: () => Promise<Verdict | Verdict[]>,
  onError: (words: string, error: unknown) => Verdict = skipped,
): Promise<Finding[]> {
  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(reject, PATIENCE_MS, new Error(`No answer within ${PATIENCE_MS / 1000} s.`));
  });
  const verdicts = await Promise.race([look(), silence]).catch((error: unknown) =>
    onError(describeError(error), error),
  );
  clearTimeout(timer);
  return [verdicts].flat().map((verdict) => ({ check, subject, ...verdict }));
}

const GIB = 2 ** 30;

export function judgeDisk({ name, totalBytes, freeBytes }: Disk): Verdict {
  const remedy = 'Free some space, or make the disk larger. When it is full, requests get 503.';
  if (totalBytes <= 0) return failed(`${name} is offline.`, 'Mend the disk, and restart the server.');
  const detail = `${name} has ${(freeBytes / GIB).toFixed(1)} of ${(totalBytes / GIB).toFixed(1)} GiB free.`;
  // Below this, MongoDB builds no index.
  if (freeBytes < GIB / 2) return failed(detail, remedy);
  return freeBytes < totalBytes / 10 ? warning(detail, remedy) : ok(detail);
}

// Leases and holds last seconds, and a fix that is five minutes ahead is refused.
const SKEW_WARNS_MS = 2000;
const SKEW_FAILS_MS = 60_000;

/** Only what the time of the round trip cannot explain counts as a difference. */
export async function judgeClock(readTime: () => Promise<number>): Promise<Verdict> {
  const before = Date.now();
  const theirs = await readTime();
  const skewMs = Math.max(0, theirs - Date.now(), before - theirs);
  if (skewMs < SKEW_WARNS_MS) return ok('The clocks agree.');
  return (skewMs < SKEW_FAILS_MS ? warning : failed)(
    `Its clock is ${Math.round(skewMs / 1000)} s ${theirs > before ? 'ahead' : 'behind'}.`,
    'Keep the time of every machine with NTP.',
  );
}
