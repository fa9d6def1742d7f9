import { divIcon, type Map as LeafletMap, type Marker, marker } from 'leaflet';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import {
  api,
  Choices,
  Field,
  fieldError,
  Form,
  Notice,
  type PageOf,
  path,
  useAddress,
  useGet,
} from '../kit/index.ts';
import {
  BLANK,
  cornersOf,
  type Draft,
  draftOf,
  handlesOf,
  shapeOf,
  unreadableLine,
  withHandle,
} from './draft.ts';
import './fleet.css';
import { type Geofence, paintFences, polygonsOf, useFencePainter } from './map/fences.ts';
import { lonNear, type Place } from './map/geometry.ts';
import { paintLines } from './map/lines.ts';
import { MapView } from './map/map-view.tsx';
import type { Truck } from './truck.ts';

const MOST_HANDLES = 200;
const HANDLE = {
  icon: divIcon({ className: 'handle', iconSize: [14, 14] }),
  draggable: true,
  keyboard: false,
};
const HELP = {
  circle: 'Click the centre, and then the edge.',
  polygon: 'Click each corner in turn.',
};

/** Markers are kept from one render to the next, since replacing one would end its drag. */
function useHandles(
  map: LeafletMap | undefined,
  places: Place[],
  onDrag: (index: number, to: Place) => void,
): void {
  const markers = useRef<Marker[]>([]).current;
  const dragged = useRef<number>(null);
  useEffect(() => {
    if (!map) return;
    const shown = places.length > MOST_HANDLES ? [] : places;
    for (const spare of markers.splice(shown.length)) spare.remove();
    shown.forEach(({ lat, lon }, index) => {
      const at = { lat, lng: lonNear(lon, map.getCenter().lng) };
      const handle = (markers[index] ??= marker(at, HANDLE)
        .on({ dragstart: () => (dragged.current = index), dragend: () => (dragged.current = null) })
        .on('drag', () => onDrag(index, { lat: handle.getLatLng().lat, lon: handle.getLatLng().lng }))
        .addTo(map));
      if (dragged.current !== index) handle.setLatLng(at);
    });
  });
}

export function GeofenceEditor({ fence, fences }: { fence?: Geofence; fences: Geofence[] }): VNode {
  const { go } = useAddress();
  const [map, setMap] = useState<LeafletMap>();
  const [draft, setDraft] = useState(() => draftOf(fence));
  const { kind } = draft;
  const shape = kind === 'fixed' ? { polygon: fence!.polygon } : shapeOf(draft);
  const trucks =
    useGet<PageOf<Truck>>('/v1/trucks', { limit: 1000 }).data?.items.map(({ last }) => last) ?? [];
  const handles = handlesOf(draft);
  useHandles(map, handles, (index, to) => setDraft((draft) => withHandle(draft, index, to)));

  const bound = (part: keyof Draft): object => ({
    value: draft[part],
    required: true,
    onInput: ({ target }: Event) => setDraft({ ...draft, [part]: (target as HTMLInputElement).value }),
  });

  async function save({ name }: { name: string }, idempotencyKey: string): Promise<string> {
    const line = kind === 'polygon' && unreadableLine(draft);
    if (line) throw fieldError('polygon', `"${line}" is not a latitude and a longitude, such as 52.37, 4.9.`);
    if (kind === 'polygon' && cornersOf(draft).length < 3)
      throw fieldError('polygon', 'A polygon needs at least three corners.');
    const { id } = await (fence
      ? api.put<Geofence>(path`/v1/geofences/${fence.id}`, { name, ...shape })
      : api.post<Geofence>('/v1/geofences', { name, ...shape }, { idempotencyKey }));
    go('/geofences', { geofence: id });
    return `${name} is saved.`;
  }

  return (
    <div class="beside-map">
      <div class="panel">
        <Form submit="Save" onSubmit={save} onCancel={() => go('/geofences')}>
          <Field label="Name" name="name" required initial={fence?.name} />
          {kind === 'fixed' ? (
            <Notice>This shape has holes or several parts, so only the API can change it.</Notice>
          ) : (
            <>
              <div
                onInput={({ target }) =>
                  setDraft({ ...draft, kind: (target as HTMLInputElement).value as Draft['kind'] })
                }
              >
                <Choices
                  label="Shape"
                  name="kind"
                  options={{ circle: 'Circle', polygon: 'Polygon' }}
                  initial={kind}
                />
              </div>
              <p class="muted">
                {HELP[kind]} Drag a point to move it. By keyboard, move the map with the arrow keys and press
                Enter, or type below.{' '}
                <button type="button" class="link" onClick={() => setDraft({ ...BLANK, kind })}>
                  Start again
                </button>
              </p>
            </>
          )}
          {kind === 'circle' && (
            <>
              <div class="two-fields tight">
                <Field label="Latitude" name="circle.lat" type="number" step="any" {...bound('lat')} />
                <Field label="Longitude" name="circle.lon" type="number" step="any" {...bound('lon')} />
              </div>
              <Field label="Radius (m)" name="circle.radius" type="number" step="any" {...bound('radius')} />
            </>
          )}
          {kind === 'polygon' && (
            <Field
              label="Corners"
              name="polygon"
              rows={7}
              hint="Latitude, longitude; one corner a line."
              {...bound('corners')}
            />
          )}
        </Form>
      </div>
      <MapView
        label="Map to draw on, where Enter sets a point in the middle"
        class="drawing"
        paint={[
          paintLines(
            trucks.map((place) => [place]),
            'silent',
            1.5,
          ),
          useFencePainter(fences, fence?.id),
          paintFences([shape], 'accent'),
        ]}
        fit={() =>
          (shape.circle ?? shape.polygon)
            ? polygonsOf(shape).flat(2)
            : [...trucks, ...fences.flatMap(polygonsOf).flat(2)]
        }
        fitKey={!fence && trucks.length > 0}
        onPick={({ lat, lng }) =>
          kind !== 'fixed' && setDraft(withHandle(draft, handles.length, { lat, lon: lng }))
        }
        onReady={setMap}
      />
    </div>
  );
}
