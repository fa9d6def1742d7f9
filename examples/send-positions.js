// node examples/send-positions.js URL TENANT_KEY
import { createHttpProducer, topics } from 'milepost';

const [url, key] = process.argv.slice(2);
const producer = createHttpProducer({ url, key });
const start = Date.parse('2026-01-05T08:00:00Z');

// Calls that overlap travel in one request, and keep their order.
const sends = [0, 1, 2].map((step) =>
  producer.send(topics.locations, {
    truck: '007',
    fixes: [{ at: start + step * 600_000, lat: 30 + step / 10, lon: -97.7 }],
  }),
);
console.log(`Sent ${(await Promise.all(sends)).length} reports.`);
await producer.close();
