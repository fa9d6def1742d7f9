import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matches, pastCooldown } from '../../../../../services/fleet/alerts/decide.ts';

const rule = { id: 'r', type: 'geofence', on: ['enter', 'leave'], cooldownSeconds: 60 };
const entering = { truck: 'a', type: 'geofence-enter', geofence: 'depot', at: 0 };

test('in any order of arrival, alerts keep their distance, and each event is near one', () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(600_000))), (batches) => {
      const alerted = [];
      for (const times of batches) {
        const passed = pastCooldown(
          times.map((at) => ({ rule, event: { ...entering, at } })),
          alerted,
        );
        alerted.push(...passed.map(({ event }) => ({ ...event, rules: ['r'] })));
      }
      const near = (time) => alerted.filter(({ at }) => Math.abs(at - time) < 60_000).length;
      for (const { at } of alerted) expect(near(at)).toBe(1);
      for (const at of batches.flat()) expect(near(at)).toBeGreaterThan(0);
    }),
    { seed: 7 },
  );
});

test('another truck, geofence or direction has a cooldown of its own', () => {
  const alerts = [{}, { truck: 'b' }, { geofence: 'yard' }, { type: 'geofence-leave' }].map((other) => ({
    rule,
    event: { ...entering, ...other },
  }));
  expect(pastCooldown(alerts, [{ ...entering, rules: ['r'] }])).toEqual(alerts.slice(1));
});

test('a rule keeps to its trucks, geofences and directions', () => {
  const narrowed = [{}, { trucks: ['b'] }, { geofences: ['yard'] }, { on: ['leave'] }];
  expect(narrowed.map((each) => matches({ ...rule, ...each }, entering))).toEqual([
    true,
    false,
    false,
    false,
  ]);

  const away = { id: 'r', type: 'long-stop', outsideGeofences: true };
  const standing = (geofence) => ({ truck: 'a', type: 'long-stop', rule: 'r', geofence });
  expect([null, 'depot'].map((geofence) => matches(away, standing(geofence)))).toEqual([true, false]);
});
