import type { Map as LeafletMap } from 'leaflet';
import { Pause, Play } from 'lucide';
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import {
  Card,
  dateTime,
  duration,
  href,
  Icon,
  Loaded,
  plural,
  useAddress,
  useSession,
} from '../kit/index.ts';
import { type History, paintTail, useHistory } from './history.ts';
import { useFencePainter, useGeofences } from './map/fences.ts';
import { lonNear } from './map/geometry.ts';
import { paintLines } from './map/lines.ts';
import { MapView } from './map/map-view.tsx';
import { paintChosen } from './map/trucks.ts';
import { stretchesOf } from './stretches.ts';
import { Timeline } from './timeline.tsx';
import { coordinates, kmh, motionOf, type Truck } from './truck.ts';

const PLAY_STEP_MS = 120;

function Replay({ points, slotMs, id }: History & { id: string }): VNode {
  const { zone } = useSession();
  const { query, setQuery } = useAddress();
  const [map, setMap] = useState<LeafletMap>();
  const fences = useFencePainter(useGeofences().data);
  const slotOf = (at: string): number => Math.floor(Date.parse(at) / slotMs);
  const { stretches, sound, slots, whole } = useMemo(() => {
    const stretches = stretchesOf(points, slotMs);
    const sound = stretches.flat();
    return {
      stretches,
      sound,
      slots: sound.map(({ at }) => slotOf(at)),
      whole: paintLines(stretches, 'moving', 1.5, '66'),
    };
  }, [points]);

  // Without a choice, the slider stays with the newest position.
  const [chosen, setChosen] = useState(slotOf(query.at ?? '') || Infinity);
  const [first, last] = [slots[0]!, slots.at(-1)!];
  const slot = Math.max(first, Math.min(last, chosen));
  const index = slots.findLastIndex((each) => each <= slot);
  const [point, next] = [sound[index]!, sound[index + 1]];
  const inGap = slots[index] !== slot && stretches.some(([start]) => start === next);

  const [playing, setPlaying] = useState(false);
  useEffect(() => {
    if (!playing) return;
    if (slot === last) return setPlaying(false);
    const timer = setTimeout(() => setChosen(inGap ? slots[index + 1]! : slot + 1), PLAY_STEP_MS);
    return () => clearTimeout(timer);
  }, [playing, slot]);
  useEffect(
    () => void map?.panInside([point.lat, lonNear(point.lon, map.getCenter().lng)], { padding: [24, 24] }),
    [point.at],
  );

  function play(): void {
    if (slot === last) setChosen(first);
    setPlaying(!playing);
  }

  const when = dateTime(inGap ? slot * slotMs : point.at, zone);
  const what = inGap
    ? `No position for ${duration((Date.parse(next!.at) - Date.parse(point.at)) / 1000)}`
    : [point.speed !== undefined && kmh(point.speed), coordinates(point)].filter(Boolean).join(' · ');
  const jumps = points.length - sound.length;
  return (
    <>
      <MapView
        label="Map of the track"
        class="flush track"
        paint={[
          fences,
          whole,
          paintTail({ points: sound, slotMs }, point),
          paintChosen(point, inGap ? 'silent' : motionOf(point)),
        ]}
        fit={() => sound}
        onReady={setMap}
      />
      <div class="moment">
        <button type="button" class="primary" aria-label={playing ? 'Pause' : 'Play'} onClick={play}>
          <Icon of={playing ? Pause : Play} />
        </button>
        <p>
          <strong>{when}</strong> <span class="muted">{what}</span>
        </p>
      </div>
      <Timeline
        {...{ stretches, slotMs, first, last, slot }}
        text={`${when}, ${what}`}
        onMove={(to) => setChosen(to === last ? Infinity : to)}
        onRest={(to) => setQuery({ at: to === last ? null : new Date(to * slotMs).toISOString() })}
      />
      <div class="row spread">
        <small class="muted">
          {plural(sound.length, 'position')}, {plural(stretches.length - 1, 'gap')}
          {jumps > 0 && `, ${plural(jumps, 'implausible jump')} left out`}. Bars show the speed; gaps are
          hatched.
        </small>
        <small class="row">
          {['CSV', 'GPX', 'GeoJSON'].map((format) => (
            <a
              key={format}
              download="positions"
              href={href('/v1/export', { truck: id, format: format.toLowerCase() })}
            >
              {format}
            </a>
          ))}
        </small>
      </div>
    </>
  );
}

/** A truck's window on a map, with a slider through its time. */
export function Track({ truck: { id } }: { truck: Truck }): VNode {
  const history = useHistory(id);
  return (
    <Card>
      <Loaded from={history}>{(data) => data && <Replay {...data} id={id} />}</Loaded>
    </Card>
  );
}
