import type { Map as LeafletMap } from 'leaflet';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  Badge,
  Card,
  count,
  Filter,
  Loaded,
  Page,
  plural,
  Time,
  useAddress,
  type Views,
} from '../kit/index.ts';
import { Chosen, doing } from './chosen-truck.tsx';
import { paintTail, useHistory } from './history.ts';
import { type LiveFleet, type LiveTruck, plain, useLiveFleet } from './live.ts';
import { useFencePainter, useGeofences } from './map/fences.ts';
import { MapView } from './map/map-view.tsx';
import { paintChosen, paintTrucks, truckAt } from './map/trucks.ts';
import { NoTrucks, useTagOptions } from './parts.tsx';
import { Names, PickList, Search } from './pick-list.tsx';
import { STATES } from './truck.ts';

const NEAR_ZOOM = 10;

function Fleet({ trucks, arrived }: LiveFleet): VNode {
  const { query, setQuery } = useAddress();
  const { search = '', tag, state } = query;
  const [map, setMap] = useState<LeafletMap>();
  const fences = useFencePainter(useGeofences().data);
  const tagOptions = useTagOptions();

  const words = plain(search).split(/\s+/);
  const found = trucks.filter(
    (truck) => (!tag || truck.tags?.includes(tag)) && words.every((word) => truck.words.includes(word)),
  );
  const shown = state ? found.filter((truck) => truck.state === state) : found;
  const chosen = trucks.find(({ id }) => id === query.truck);
  const history = useHistory(chosen?.id).data;
  const paint = [fences, paintTrucks(shown)];
  if (chosen && history) paint.splice(1, 0, paintTail(history, chosen.last));
  if (chosen) paint.push(paintChosen(chosen.last, chosen.state, chosen.name ?? chosen.id));

  function goTo({ id, last }: LiveTruck): void {
    setQuery({ truck: id });
    map!.setView([last.lat, last.lon], Math.max(map!.getZoom(), NEAR_ZOOM), { animate: false });
    map!.getContainer().scrollIntoView({ block: 'nearest' });
  }

  return (
    <div class="beside-map">
      <div class="panel">
        <div class="stack">
          <div class="finders">
            <Search label="Search trucks" value={search} onInput={(text) => setQuery({ search: text })} />
            {tagOptions && <Filter label="Tag" name="tag" options={tagOptions} />}
          </div>
          <div class="states">
            {STATES.map((each) => (
              <button
                key={each}
                type="button"
                aria-pressed={each === state}
                onClick={() => setQuery({ state: each === state ? null : each })}
              >
                <strong>{count(found.filter((truck) => truck.state === each).length)}</strong>
                <small>
                  <i class={`dot ${each}`} /> {each}
                </small>
              </button>
            ))}
          </div>
        </div>
        <PickList
          key={[search, tag, state].join()}
          label="Trucks"
          items={shown}
          chosen={chosen?.id}
          onPick={goTo}
        >
          {(truck) => (
            <>
              <i class={`dot ${truck.state}`} />
              <Names
                name={truck.name ?? truck.id}
                note={
                  <>
                    {truck.name && `${truck.id} · `}
                    <Time at={truck.at} ago />
                  </>
                }
              />
              <small>{doing(truck)}</small>
            </>
          )}
        </PickList>
      </div>
      <MapView
        label="Map of the trucks"
        paint={paint}
        fit={() => shown.map(({ last }) => last)}
        fitKey={[arrived, search, tag].join()}
        onPick={(place, map) => setQuery({ truck: truckAt(shown, place, map)?.id })}
        onReady={setMap}
      >
        {chosen && (
          <Chosen key={chosen.id} truck={chosen} map={map} onClose={() => setQuery({ truck: null })} />
        )}
      </MapView>
    </div>
  );
}

function LiveMap(): VNode {
  const fleet = useLiveFleet();
  const live = fleet.data && !fleet.error && (
    <Badge tone="good">{plural(fleet.data.trucks.length, 'truck')}, live</Badge>
  );
  return (
    <Page title="Live map" badge={live}>
      <Loaded from={fleet}>
        {(data) =>
          data.trucks.length > 0 ? (
            <Fleet {...data} />
          ) : (
            <Card>
              <NoTrucks />
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}

export const views: Views = { '/map': LiveMap };
