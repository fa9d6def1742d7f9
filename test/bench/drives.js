import assert from 'node:assert/strict';
import { seeded } from './measure.js';

export const SLOT_MS = 300_000;
export const slotNow = () => Math.floor(Date.now() / SLOT_MS);

/** Trucks that wander with noisy readings: one list of fixes for each slot, in time order, ending now by default. */
export function* drives({ trucks, slots, seed = 1, first = slotNow() - slots }) {
  const random = seeded(seed);
  const places = Array.from({ length: trucks }, () => ({ lat: 45 + random() * 10, lon: random() * 15 }));
  for (let slot = first; slot < first + slots; slot++) {
    yield places.map((place, index) => {
      place.lat += (random() - 0.5) * 0.05;
      place.lon += (random() - 0.5) * 0.05;
      return {
        truck: `truck-${index}`,
        slot,
        at: slot * SLOT_MS + Math.floor(random() * SLOT_MS),
        lat: Math.round(place.lat * 1e7) / 1e7,
        lon: Math.round(place.lon * 1e7) / 1e7,
        speed: Math.round(random() * 3000) / 100,
        heading: Math.floor(random() * 360),
      };
    });
  }
}

/** Sends one record for each fix. */
export async function sendDrives(producer, topic, tenant, rounds) {
  for (const round of rounds) {
    await producer.sendAll(
      topic,
      round.map(({ truck, slot, ...fix }) => ({ tenant, truck, fixes: [fix] })),
    );
  }
}

/** Waits for one group of `locations`, where the others do not run. Nothing may be left waiting or dead. */
export async function untilRead(client, group) {
  const flow = { groups: [{ name: group, topics: ['locations'] }], depth: 1 };
  const { waiting, deadLetters } = await (
    await client.admin()
  ).untilSettled(flow, AbortSignal.timeout(900_000));
  assert.equal(waiting + deadLetters, 0);
}
