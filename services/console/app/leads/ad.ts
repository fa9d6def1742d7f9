import { count, path } from '../kit/index.ts';

export interface Counts {
  views: number;
  leads: number;
}

export interface Daily extends Counts {
  days: (Counts & { date: string })[];
}

export interface AdDetails {
  title?: string | null;
  make?: string | null;
  model?: string | null;
  year?: number | null;
  price?: number | null;
  url?: string | null;
}

export interface AdReport extends AdDetails, Counts {
  id: string;
  daysOnline: number;
  viewsPerDay: number | null;
  leadsPerDay: number | null;
  total: Counts;
  benchmark: { basis: string[]; viewsPerDay: number; leadsPerDay: number } | null;
}

export const titleOf = (id: string, ad?: AdDetails | null): string =>
  ad?.title ?? ([ad?.make, ad?.model].filter(Boolean).join(' ') || id);

export const detailsOf = ({ id, year, price }: AdReport): string =>
  [price != null && count(price), year, id].filter(Boolean).join(' · ');

/** 14.2, or 0.083 */
export const rate = (value: number): string =>
  value.toLocaleString('en', value < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 1 });

/** A dealer's own addresses name no dealer. */
export const adPath = (role: string, dealer: string, ad: string): string =>
  role === 'dealer' ? path`/ads/${ad}` : path`/dealers/${dealer}/ads/${ad}`;
