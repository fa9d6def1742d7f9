import type { Details } from '../dealers/shapes.ts';
import { type ByDay, daysOf } from './days.ts';
import type { Share } from './documents.ts';
import type { Figures } from './figures.ts';

const YEARS_PER_BAND = 3;
// A ratio fits any currency.
const PRICE_STEP = 1.5;

export const TRAITS = ['make', 'model', 'age', 'price'] as const;

export interface Cohort {
  id: string;
  /** What its ads have in common. */
  basis: (typeof TRAITS)[number][];
}

/** `Citroën` is `CITROEN`, and `ID.4` is `id 4`. */
const plain = (name = ''): string =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
    .slice(0, 100);

/** An ad's cohorts, from the narrowest to the widest. */
export function cohortsOf(tenant: string, { make, model, year, price }: Details): Cohort[] {
  const traits = [
    plain(make),
    plain(model),
    year ? String(Math.floor(year / YEARS_PER_BAND)) : '',
    price && price > 0 ? String(Math.floor(Math.log(price) / Math.log(PRICE_STEP))) : '',
  ];
  const known = [...traits, ''].indexOf('');
  return Array.from({ length: known }, (_none, dropped) => ({
    id: `${tenant}/${traits.slice(0, known - dropped).join()}`,
    basis: TRAITS.slice(0, known - dropped),
  }));
}

export function shareOf(tenant: string, { details, online, views, leads }: Figures): Share | undefined {
  const cohorts = cohortsOf(tenant, details).map(({ id }) => id);
  if (!online || cohorts.length === 0) return undefined;
  const daily = (byDay: ByDay): number[] => daysOf(online).map((day) => byDay.get(day) ?? 0);
  return { cohorts, ...online, views: daily(views), leads: daily(leads) };
}
