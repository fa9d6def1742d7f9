import { Pentagon } from 'lucide';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import {
  api,
  Card,
  Confirm,
  Empty,
  href,
  Loaded,
  Page,
  path,
  plural,
  useAddress,
  useSession,
  type Views,
} from '../kit/index.ts';
import { GeofenceEditor } from './geofence-editor.tsx';
import { plain } from './live.ts';
import { type Geofence, paintFences, polygonsOf, useFencePainter, useGeofences } from './map/fences.ts';
import { MapView } from './map/map-view.tsx';
import { Names, PickList, Popup, Search } from './pick-list.tsx';
import { length } from './truck.ts';

const shapeOf = (fence: Geofence): string =>
  fence.circle
    ? `Circle with a radius of ${length(fence.circle.radius)}`
    : `Polygon with ${plural(
        polygonsOf(fence)
          .flat()
          .flatMap((ring) => ring.slice(1)).length,
        'corner',
      )}`;

function Fences({ fences }: { fences: Geofence[] }): VNode {
  const { mayChange } = useSession();
  const { query, setQuery } = useAddress();
  const search = plain(query.search ?? '');
  const found = useMemo(() => fences.filter(({ name }) => plain(name).includes(search)), [fences, search]);
  const chosen = fences.find(({ id }) => id === query.geofence);
  return (
    <div class="beside-map">
      <div class="panel">
        <div class="stack">
          <Search
            label="Search geofences"
            value={query.search}
            onInput={(text) => setQuery({ search: text })}
          />
        </div>
        <PickList
          label="Geofences"
          items={found}
          chosen={chosen?.id}
          onPick={({ id }) => setQuery({ geofence: id })}
        >
          {(fence) => <Names name={fence.name} note={shapeOf(fence)} />}
        </PickList>
      </div>
      <MapView
        label="Map of the geofences"
        paint={[useFencePainter(found, chosen?.id), paintFences(chosen ? [chosen] : [], 'accent')]}
        fit={() => (chosen ? [chosen] : found).flatMap(polygonsOf).flat(2)}
        fitKey={chosen?.id ?? search}
      >
        {chosen && (
          <Popup title={chosen.name} onClose={() => setQuery({ geofence: null })}>
            <p class="muted">{shapeOf(chosen)}</p>
            {mayChange && (
              <div class="row">
                <a class="button" href={href(path`/geofences/${chosen.id}`)}>
                  Change
                </a>
                <Confirm
                  label="Delete"
                  title={`Delete ${chosen.name}?`}
                  run={() => api.delete(path`/v1/geofences/${chosen.id}`)}
                >
                  Its visits go from the trucks' reports, and it raises no more alerts.
                </Confirm>
              </div>
            )}
          </Popup>
        )}
      </MapView>
    </div>
  );
}

function Geofences(): VNode {
  const { mayChange } = useSession();
  return (
    <Page
      title="Geofences"
      actions={
        mayChange && (
          <a class="button primary" href={href('/geofences/new')}>
            Draw a geofence
          </a>
        )
      }
    >
      <Loaded from={useGeofences()}>
        {(fences) =>
          fences.length > 0 ? (
            <Fences fences={fences} />
          ) : (
            <Card>
              <Empty title="No geofences yet" icon={Pentagon}>
                {mayChange ? 'Draw' : 'A manager can draw'} one round a depot or a customer. It names the
                stops there, also past ones, and can raise alerts.
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}

function Geofence({ id }: { id: string }): VNode {
  const { mayChange } = useSession();
  const load = useGeofences();
  const fence = load.data?.find((each) => each.id === id);
  return (
    <Page
      title={id === 'new' ? 'New geofence' : (fence?.name ?? 'Geofence')}
      parent={['Geofences', '/geofences']}
    >
      <Loaded from={load}>
        {(fences) =>
          mayChange && (fence ?? id === 'new') ? (
            <GeofenceEditor key={id} fence={fence} fences={fences} />
          ) : (
            <Card>
              <Empty
                title={mayChange ? 'There is no such geofence' : 'Only a manager can change geofences'}
                icon={Pentagon}
              />
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}

export const views: Views = { '/geofences': Geofences, '/geofences/:id': Geofence };
