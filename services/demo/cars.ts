import { hash } from 'node:crypto';

export const DAY_MS = 86_400_000;

const DEALERS = 12;
// Few, so that their notices do not bury the rest of the demo's mail.
const DEALERS_WITH_EMAIL = 1;
const ADS_EACH = 8;
const LEADS_PER_VIEW = 0.006;

const MODELS = [
  { make: 'Volkswagen', model: 'Golf', price: 19_000, appeal: 46 },
  { make: 'Volvo', model: 'V60', price: 29_000, appeal: 30 },
  { make: 'Toyota', model: 'Yaris', price: 14_000, appeal: 38 },
  { make: 'Kia', model: 'Niro', price: 24_000, appeal: 24 },
];
const QUESTIONS = [
  'Is it still for sale?',
  'Can I take a test drive on Saturday?',
  'Do you take a car in part exchange?',
  'Does it have a full service history?',
];

/** From 0 to 1, and the same for the same parts, so that a restarted demo goes on where it was. */
export const luck = (...parts: (string | number)[]): number =>
  hash('sha256', parts.join(), 'buffer').readUInt32BE() / 2 ** 32;

export const dealers = Array.from({ length: DEALERS }, (_none, index) => {
  const id = `dealer-${String(index + 1).padStart(2, '0')}`;
  return { id, name: `Dealer ${index + 1}`, email: index < DEALERS_WITH_EMAIL ? `${id}@demo.example` : null };
});

export const cars = Array.from({ length: DEALERS * ADS_EACH }, (_none, index) => {
  const id = `m${1001 + index}`;
  const { make, model, price, appeal } = MODELS[index % MODELS.length]!;
  const age = Math.floor(luck(id, 'age') * 5);
  const year = 2024 - age;
  return {
    ad: {
      ...{ id, dealer: dealers[Math.floor(index / ADS_EACH)]!.id },
      ...{ title: `${make} ${model} ${year}`, make, model, year },
      price: Math.round((price * (1.1 - 0.07 * age + 0.1 * luck(id, 'price'))) / 50) * 50,
    },
    viewsPerDay: appeal * (0.4 + 1.2 * luck(id, 'appeal')),
    /** When the demo first started. */
    daysOnline: 14 + Math.floor(luck(id, 'listed') * 28),
  };
});

export type Car = (typeof cars)[number];

/** The running total after so many days online: a rush at first, then a weekly wave. */
export function viewsAfter({ viewsPerDay }: Car, days: number): number {
  const rush = 4 * (1 - Math.exp(-days / 4));
  return Math.floor(viewsPerDay * (days + rush + 0.35 * Math.sin((2 * Math.PI * days) / 7)));
}

/** Whether a buyer asked about the car on this day of its being online. */
export const hadLead = (car: Car, day: number): boolean =>
  luck(car.ad.id, day) < LEADS_PER_VIEW * (viewsAfter(car, day + 1) - viewsAfter(car, day));

export function leadFor({ ad }: Car, id: string): Record<string, string> & { id: string } {
  const number = Math.floor(luck(id, 'buyer') * 10_000);
  return {
    ...{ id, dealer: ad.dealer, ad: ad.id },
    name: `Buyer ${number}`,
    email: `buyer-${number}@demo.example`,
    phone: `+1202555${String(100 + (number % 100)).padStart(4, '0')}`,
    text: QUESTIONS[number % QUESTIONS.length]!,
  };
}
