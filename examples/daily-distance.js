// node examples/daily-distance.js DATA_DIR/connection.json
// The sums live in memory, so each run is a new group that reads from the start.
import { readFileSync } from 'node:fs';
import { connect, defineStage, topics } from 'milepost';

const client = connect(JSON.parse(readFileSync(process.argv[2], 'utf8')));
process.once('SIGINT', () => client.close());

const KM_PER_DEGREE = 111.195;
const kmBetween = (a, b) =>
  KM_PER_DEGREE *
  Math.hypot(a.lat - b.lat, (((a.lon - b.lon + 540) % 360) - 180) * Math.cos((a.lat * Math.PI) / 180));
const days = new Map();

await client.run(
  defineStage({
    name: `daily-distance-${Date.now()}`,
    from: topics.locations,
    handle({ tenant, truck, fixes }, { received }) {
      for (const fix of fixes) {
        const at = fix.at ?? received.receivedAt;
        const day = `${tenant}/${truck} ${new Date(at).toISOString().slice(0, 10)}`;
        const last = days.get(day);
        if (last && at <= last.at) continue; // Late, or delivered again.
        days.set(day, { ...fix, at, km: last ? last.km + kmBetween(last, fix) : 0 });
        console.log(`${day} ${days.get(day).km.toFixed(1)} km`);
      }
    },
  }),
);
