import { DEPOTS } from './roads.ts';
import type { DemoTenant, Scene } from './scene.ts';

const DISPATCH = { to: { ids: ['dispatch'] }, channels: ['inbox', 'email'] };

const depots = Object.entries(DEPOTS).map(([town, [lat, lon]]) => ({
  name: `${town} depot`,
  circle: { lat, lon, radius: 1500 },
}));

const zone = {
  name: 'Amsterdam low-emission zone',
  polygon: {
    type: 'Polygon',
    coordinates: [
      [
        [4.84, 52.34],
        [4.92, 52.33],
        [4.97, 52.36],
        [4.95, 52.41],
        [4.85, 52.4],
        [4.84, 52.34],
      ],
    ],
  },
};

const RULES = [
  { name: 'Arrivals', type: 'geofence', on: ['enter'], ...DISPATCH },
  { name: 'Over 100 km/h', type: 'speeding', overKmh: 100, cooldownSeconds: 3600, ...DISPATCH },
  { name: 'Slow turnaround', type: 'long-stop', afterSeconds: 720, ...DISPATCH },
  { name: 'No signal', type: 'offline', ...DISPATCH },
];

/** Only into an empty list, so that a visitor's changes outlast a restart. */
async function seed({ call }: DemoTenant, path: string, definitions: object[]): Promise<void> {
  const { items } = await call<{ items: unknown[] }>('GET', path);
  if (items.length === 0) for (const definition of definitions) await call('POST', path, definition);
}

/** A geofence in each town, and a rule of each type. */
export const alertsScene = (): Scene => ({
  async play(tenant) {
    await tenant.call('PUT', '/v1/recipients', [
      { id: 'dispatch', name: 'Dispatch', email: 'dispatch@demo.example' },
    ]);
    await seed(tenant, '/v1/geofences', [...depots, zone]);
    await seed(tenant, '/v1/alert-rules', RULES);
    return {
      news: 'Dispatch is alerted when a truck reaches a depot, speeds, stands too long or falls silent.',
    };
  },
});
