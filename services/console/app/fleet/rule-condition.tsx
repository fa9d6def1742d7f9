import type { VNode } from 'preact';
import { Checkbox, Choices, Field, Loaded } from '../kit/index.ts';
import { useGeofences } from './map/fences.ts';
import { type Rule } from './rule.ts';

export const MINUTES = { type: 'number', step: 'any', max: 7 * 1440, required: true };

export const minutes = (seconds: number): number => +(seconds / 60).toFixed(3);

const GeofenceChoice = ({ chosen = [] }: { chosen?: string[] }): VNode => (
  <Loaded from={useGeofences()}>
    {(fences) => {
      // One that was deleted stays in the list: dropping the last would widen the rule to all geofences.
      const names = [
        ...chosen.map((id) => [id, 'A deleted geofence']),
        ...fences.map(({ id, name }) => [id, name]),
      ];
      return (
        <div class="many-choices">
          <Choices
            label="Geofences"
            name="geofences"
            options={Object.fromEntries(names) as Record<string, string>}
            initial={chosen}
            hint="With none ticked, all of them count."
          />
        </div>
      );
    }}
  </Loaded>
);

export function Condition({ type, rule }: { type: Rule['type']; rule?: Rule }): VNode {
  if (type === 'speeding')
    return (
      <Field
        label="Over (km/h)"
        name="overKmh"
        type="number"
        step="any"
        required
        initial={rule?.overKmh ?? 90}
      />
    );
  if (type === 'geofence')
    return (
      <>
        <Choices
          label="Direction"
          name="on"
          options={{ enter: 'Entering', leave: 'Leaving' }}
          initial={rule?.on ?? ['enter', 'leave']}
        />
        <GeofenceChoice chosen={rule?.geofences} />
      </>
    );
  const stop = type === 'long-stop';
  return (
    <>
      <Field
        label="For (minutes)"
        name="afterSeconds"
        {...MINUTES}
        min={stop ? 3 : 0.01}
        initial={minutes(rule?.afterSeconds ?? (stop ? 3600 : 600))}
      />
      {stop && (
        <Checkbox
          label="Only outside the geofences"
          name="outsideGeofences"
          initial={rule?.outsideGeofences}
        />
      )}
    </>
  );
}
