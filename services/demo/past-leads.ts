import { createHttpProducer, topics } from '../../sdk/http/index.ts';
import { type Car, cars, DAY_MS, hadLead, leadFor, luck, viewsAfter } from './cars.ts';
import type { DemoTenant } from './scene.ts';

const PAST_DAYS = 42;

/** Sends the last weeks' views and leads. They are the same at each start, so only what is new counts. */
export async function sendPast({ url, key }: DemoTenant, listedAt: (car: Car) => number): Promise<void> {
  const producer = createHttpProducer({ url, key, timeoutMs: 60_000 });
  const sends: Promise<unknown>[] = [];
  for (const car of cars) {
    const { id: ad, dealer } = car.ad;
    const today = Math.floor((Date.now() - listedAt(car)) / DAY_MS);
    for (let day = Math.max(0, today - PAST_DAYS); day <= today; day++) {
      const id = `${ad}-${day}`;
      const at = listedAt(car) + day * DAY_MS;
      sends.push(producer.send(topics.adStats, { id, dealer, ad, at, views: viewsAfter(car, day) }));
      if (day === today || !hadLead(car, day)) continue;
      const receivedAt = at + Math.floor(luck(id, 'hour') * DAY_MS);
      sends.push(producer.send(topics.leadsReceived, { ...leadFor(car, id), receivedAt }));
    }
  }
  await Promise.all(sends).finally(() => producer.close());
}
