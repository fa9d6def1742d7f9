import { useEffect, useState } from 'preact/hooks';
import { api, href, type Load } from '../kit/index.ts';
import { metresBetween, RADIAN, type Spot, spotOf } from './map/geometry.ts';
import { motionOf, type Point, SILENT_MS, type State, type Truck } from './truck.ts';

export interface LiveTruck extends Truck, Spot {
  at: number;
  state: State;
  /** Its id and name, for searching. */
  words: string;
}

export interface LiveFleet {
  trucks: LiveTruck[];
  /** Changes while the first list arrives, or with the first truck of an empty fleet. */
  arrived: number;
}

const STREAM = '/v1/locations/live';
const SHOW_AFTER_MS = 100;
const AGE_EVERY_MS = 5000;
const RETRY_MS = 2000;
const DRIFT_METRES = 30;

/** Without case and accents. */
export const plain = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** For a device that sends no speed or heading, they come from its fix before. */
function completed(point: Point, spot: Spot, before?: LiveTruck): Point {
  if (!before || (point.speed !== undefined && point.heading !== undefined)) return point;
  const seconds = (Date.parse(point.at) - before.at) / 1000;
  if (seconds <= 0 || seconds * 1000 > SILENT_MS) return point;
  const metres = metresBetween(before.last, point);
  const heading = Math.atan2(spot.x - before.x, before.y - spot.y) / RADIAN;
  return { speed: metres < DRIFT_METRES ? 0 : metres / seconds, heading, ...point };
}

function moved({ id, name, tags, last }: Truck, before?: LiveTruck): LiveTruck {
  const spot = spotOf(last);
  return {
    id,
    name: name ?? before?.name,
    tags: tags ?? before?.tags,
    words: before?.words ?? plain(`${id} ${name ?? ''}`),
    last: completed(last, spot, before),
    at: Date.parse(last.at),
    state: 'silent',
    x: spot.x,
    y: spot.y,
  };
}

/** The whole fleet, kept current by the event stream. */
export function useLiveFleet(): Load<LiveFleet> {
  const [load, setLoad] = useState<Load<LiveFleet>>({});

  useEffect(() => {
    const trucks = new Map<string, LiveTruck>();
    let source: EventSource | undefined;
    let [arrived, lists, showing, retry] = [0, 0, 0, 0];
    let error: Error | undefined;

    function show(): void {
      showing = 0;
      const silentBefore = Date.now() - SILENT_MS;
      for (const truck of trucks.values())
        truck.state = truck.at < silentBefore ? 'silent' : motionOf(truck.last);
      setLoad({ error, data: lists > 0 ? { trucks: [...trucks.values()], arrived } : undefined });
    }

    function take({ type, data }: MessageEvent<string>): void {
      for (const truck of JSON.parse(data) as Truck[])
        trucks.set(truck.id, moved(truck, trucks.get(truck.id)));
      if (arrived === 0 || (type === 'trucks' && lists === 1)) arrived = trucks.size;
      showing ||= setTimeout(show, SHOW_AFTER_MS);
    }

    function disconnect(): void {
      source?.close();
      clearTimeout(retry);
    }

    // A hidden tab lets go: a browser has only six connections to a host for all its tabs.
    function connect(): void {
      disconnect();
      if (document.hidden) return;
      source = new EventSource(href(STREAM));
      const start = (): void => {
        trucks.clear();
        lists++;
        error = undefined;
      };
      source.addEventListener('trucks', start, { once: true });
      source.addEventListener('trucks', take);
      source.addEventListener('positions', take);
      source.addEventListener('error', () => {
        disconnect();
        error = new Error('The live positions have stopped. Connecting again…');
        show();
        // A stream does not tell why it failed; a request notices a session that has ended.
        api.get('/v1/window').catch(() => {});
        retry = setTimeout(connect, RETRY_MS);
      });
    }

    connect();
    document.addEventListener('visibilitychange', connect);
    const ageing = setInterval(show, AGE_EVERY_MS);
    return () => {
      disconnect();
      document.removeEventListener('visibilitychange', connect);
      clearInterval(ageing);
      clearTimeout(showing);
    };
  }, []);

  return load;
}
