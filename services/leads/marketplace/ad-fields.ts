import type { AdDetails } from '../../../sdk/index.ts';
import { type Paths, valueAt } from '../paths.ts';

export const AD_FIELDS = ['title', 'make', 'model', 'year', 'price', 'priceInCents', 'url'] as const;
export type AdMapping = Partial<Record<(typeof AD_FIELDS)[number], Paths>>;

const DEFAULTS: Required<AdMapping> = {
  title: ['title', 'translations.0.title'],
  make: ['make', 'attributes.brand'],
  model: ['model', 'attributes.model'],
  year: ['year', 'attributes.constructionYear'],
  price: 'price',
  priceInCents: 'priceModel.askingPrice',
  url: ['url', '_links.mp:advertisement-website-link.href'],
};

const MAX_TEXT = 2000;

/** An ad from the marketplace's answer. What is absent or makes no sense is null. */
export function readAd(answer: unknown, mapping: AdMapping): AdDetails {
  const at = (field: keyof AdMapping): string | number | undefined =>
    valueAt(answer, mapping[field] ?? DEFAULTS[field]);
  const words = (field: keyof AdMapping): string | null => at(field)?.toString().slice(0, MAX_TEXT) ?? null;
  const year = Number(at('year'));
  const cents = mapping.price ? NaN : Number(at('priceInCents')) / 100;
  const price = [cents, Number(at('price'))].find((each) => Number.isFinite(each) && each >= 0);
  const url = words('url');

  return {
    title: words('title'),
    make: words('make'),
    model: words('model'),
    year: Number.isInteger(year) && year >= 1800 && year <= 2200 ? year : null,
    price: price ?? null,
    url: url && /^https?:\/\//i.test(url) ? url : null,
  };
}
