import type { Details } from '../dealers/shapes.ts';
import type { ByDay, Period } from './days.ts';
import type { Share, ViewedAd } from './documents.ts';
import { dailyViews } from './totals.ts';

/** All that is known of one ad. */
export interface Figures {
  id: string;
  details: Details;
  /** From the day of the first reading to that of the last. */
  online?: Period;
  /** The first running total. */
  before: number;
  views: ByDay;
  leads: ByDay;
  posted?: Share;
}

export function figuresOf(
  id: string,
  viewed?: ViewedAd,
  leads: ByDay = new Map(),
  details: Details = {},
): Figures {
  const { before, views } = dailyViews(viewed?.days ?? {});
  const days = [...views.keys()];
  const online = days.length > 0 ? { from: days[0]!, to: days.at(-1)! } : undefined;
  return { id, details, online, before, views, leads, posted: viewed?.posted };
}

export function sumOver(byDay: ByDay, period?: Period): number {
  let sum = 0;
  for (const [day, count] of byDay) if (!period || (day >= period.from && day <= period.to)) sum += count;
  return sum;
}
