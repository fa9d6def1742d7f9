import type { Details } from '../dealers/shapes.ts';
import type { Period } from './days.ts';
import type { CountedLead, Share, ViewedAd } from './documents.ts';
import { dailyViews } from './totals.ts';

/** All that is known of one ad. */
export interface Figures {
  id: string;
  details: Details;
  /** From the day of the first reading to that of the last. */
  online?: Period;
  /** The first running total. */
  before: number;
  views: Map<number, number>;
  leads: Map<number, number>;
  posted?: Share;
}

/** The tenant's own details come first, and then those of the newest lead that has them. */
export function figuresOf(
  id: string,
  viewed?: ViewedAd,
  counted: CountedLead[] = [],
  listed?: Details,
): Figures {
  const details: Details = {};
  const leads = new Map<number, number>();
  for (const lead of counted.toSorted((one, other) => one.at - other.at || (one._id < other._id ? -1 : 1))) {
    Object.assign(details, lead.details);
    leads.set(lead.day, (leads.get(lead.day) ?? 0) + 1);
  }
  const { before, views } = dailyViews(viewed?.days ?? {});
  const days = [...views.keys()];
  const online = days.length > 0 ? { from: days[0]!, to: days.at(-1)! } : undefined;
  return { id, details: { ...details, ...listed }, online, before, views, leads, posted: viewed?.posted };
}

export function sumOver(byDay: Map<number, number>, period?: Period): number {
  let sum = 0;
  for (const [day, count] of byDay) if (!period || (day >= period.from && day <= period.to)) sum += count;
  return sum;
}

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
