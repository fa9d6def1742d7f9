import { DateTime } from 'luxon';
import type { Journey } from './journey.ts';
import { replay, type Subject } from './replay.ts';

export interface Day {
  date: string;
  distance: number;
}

/**
 * The metres driven on each day with a fix, from the start of one day up to a time. The way between two
 * fixes counts for the day of the second.
 */
export async function distanceByDay(
  subject: Subject,
  zone: string,
  from: number,
  to: number,
  most: number,
): Promise<Day[]> {
  // Each has the metres of all trips at its end. The first stands for all that went before.
  const days = [{ date: '', end: from, total: 0 }];
  let closed = 0;
  let seen = 0;
  let trip: { metres?: number } = {};

  function takeStock({ episodes }: Journey): void {
    for (; seen < episodes.length; seen++) {
      const episode = episodes[seen]!;
      if (episode.kind === 'trip') [closed, trip] = [closed + (trip.metres ?? 0), episode];
      if (episode.kind !== 'stop') continue;
      // A stop is known minutes after it began, which may have been before midnight.
      for (let index = days.length - 1; index >= 0 && days[index]!.end > episode.start.at; index--)
        days[index]!.total = closed + (trip.metres ?? 0);
    }
    days.at(-1)!.total = closed + (trip.metres ?? 0);
  }

  const journey = await replay(
    subject,
    from,
    ({ settledUpTo }) => settledUpTo > Math.min(to, days[most]?.end ?? Infinity),
    (sofar, { at }) => {
      if (at < days.at(-1)!.end) return;
      takeStock(sofar);
      const time = DateTime.fromMillis(at, { zone });
      days.push({ date: time.toISODate()!, end: time.endOf('day').toMillis() + 1, total: 0 });
    },
  );
  takeStock(journey);
  return days
    .slice(1, most + 1)
    .filter(({ end }) => end <= to + 1)
    .map(({ date, total }, index) => ({ date, distance: Math.round(total - days[index]!.total) }));
}
