import type { Map as LeafletMap } from 'leaflet';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Facts, href, path, Time } from '../kit/index.ts';
import { type LiveTruck } from './live.ts';
import { lonNear } from './map/geometry.ts';
import { Tags } from './parts.tsx';
import { Popup } from './pick-list.tsx';
import { coordinates, kmh } from './truck.ts';

const POPUP_PIXELS = 290;

export const doing = ({ state, last }: LiveTruck): string => (state === 'moving' ? kmh(last.speed!) : state);

export function Chosen({
  truck,
  map,
  onClose,
}: {
  truck: LiveTruck;
  map?: LeafletMap;
  onClose: () => void;
}): VNode {
  const { id, name, tags, last } = truck;
  const [following, setFollowing] = useState(true);
  useEffect(() => {
    const stop = (): void => setFollowing(false);
    map?.on('dragstart', stop);
    return () => void map?.off('dragstart', stop);
  }, [map]);
  useEffect(() => {
    if (!following || !map) return;
    const clearOfPopup = Math.min(POPUP_PIXELS, map.getSize().y * 0.6);
    map.panInside([last.lat, lonNear(last.lon, map.getCenter().lng)], {
      paddingTopLeft: [60, 60],
      paddingBottomRight: [90, clearOfPopup],
    });
  }, [map, following, last]);

  return (
    <Popup title={name ?? id} onClose={onClose}>
      <Facts
        of={{
          Id: name && id,
          Now: doing(truck),
          Reported: <Time at={last.at} ago />,
          Position: coordinates(last),
          Tags: tags && <Tags of={tags} />,
        }}
      />
      <div class="row spread">
        <label class="row">
          <input type="checkbox" checked={following} onChange={() => setFollowing(!following)} /> Keep in view
        </label>
        <a class="button primary" href={href(path`/trucks/${id}`)}>
          History
        </a>
      </div>
    </Popup>
  );
}
