import 'leaflet/dist/leaflet.css';
import './map.css';
import { control, type LatLng, Map as LeafletMap, tileLayer } from 'leaflet';
import { Minus, Plus, Scan } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon, useDark, useSession } from '../../kit/index.ts';
import { boxAround, type Place } from './geometry.ts';
import { graticule } from './graticule.ts';
import { Land } from './land.ts';
import { addOverlay, type Overlay } from './overlay.ts';
import type { Painter } from './sheet.ts';

interface MapProps {
  label: string;
  /** From the bottom up. */
  paint: Painter[];
  /** What to bring into view: at first, whenever `fitKey` changes, and by the button. */
  fit: () => Place[];
  fitKey?: unknown;
  /** A click, or Enter for the middle of the map. */
  onPick?: (place: LatLng, map: LeafletMap) => void;
  onReady?: (map: LeafletMap) => void;
  class?: string;
  children?: ComponentChildren;
}

const OPTIONS = { zoomControl: false, attributionControl: false, zoomSnap: 0.25, minZoom: 1, maxZoom: 19 };
const NEAREST_FIT = 15;

export function MapView(props: MapProps): VNode {
  const { tiles } = useSession();
  const dark = useDark();
  const holder = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const [{ map, overlay }, setParts] = useState<{ map?: LeafletMap; overlay?: Overlay }>({});
  const moved = useRef(false);
  // A map that shows nothing yet would load the whole world's background first.
  const [placed, setPlaced] = useState(false);

  function fit(map: LeafletMap): void {
    const places = latest.current.fit();
    if (places.length > 0)
      map.fitBounds(boxAround(places), { padding: [36, 36], maxZoom: NEAREST_FIT, animate: false });
    moved.current = false;
  }

  useLayoutEffect(() => {
    const map = new LeafletMap(holder.current!, { ...OPTIONS, trackResize: false }).setView([30, 0], 2);
    control.scale({ imperial: false }).addTo(map);
    const overlay = addOverlay(map);
    map.on('movestart click keydown', () => (moved.current = true));
    map.on('click', ({ latlng }) => latest.current.onPick?.(latlng, map));
    map.on(
      'keydown',
      ({ originalEvent }) => originalEvent.key === 'Enter' && latest.current.onPick?.(map.getCenter(), map),
    );
    const observer = new ResizeObserver(() => {
      map.invalidateSize();
      if (!moved.current) fit(map);
    });
    observer.observe(holder.current!);
    setParts({ map, overlay });
    props.onReady?.(map);
    return () => {
      observer.disconnect();
      // Leaflet ends a zoom by a timer, which fails on a map that has been removed.
      setTimeout(() => {
        map.remove();
        overlay.stop();
      }, 500);
    };
  }, []);

  useLayoutEffect(() => {
    if (!map) return;
    fit(map);
    setPlaced(true);
  }, [map, props.fitKey]);

  useEffect(() => {
    if (!placed) return;
    const background = (tiles ? tileLayer(tiles.url, { maxZoom: OPTIONS.maxZoom }) : new Land()).addTo(map!);
    return () => void background.remove();
  }, [placed, dark]);

  useLayoutEffect(() => overlay?.show(tiles ? props.paint : [graticule, ...props.paint]));

  return (
    <div class={`map ${props.class ?? ''}`}>
      <div
        ref={holder}
        role="application"
        aria-label={`${props.label}. Arrow keys move it; plus and minus zoom.`}
      />
      <div class="map-buttons">
        <button type="button" aria-label="Zoom in" onClick={() => map!.zoomIn()}>
          <Icon of={Plus} />
        </button>
        <button type="button" aria-label="Zoom out" onClick={() => map!.zoomOut()}>
          <Icon of={Minus} />
        </button>
        <button type="button" aria-label="Show everything" title="Show everything" onClick={() => fit(map!)}>
          <Icon of={Scan} />
        </button>
      </div>
      <small class="map-credit">{tiles?.attribution ?? 'Natural Earth'}</small>
      {props.children}
    </div>
  );
}
