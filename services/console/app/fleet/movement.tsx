import { Route } from 'lucide';
import type { VNode } from 'preact';
import { Chart } from '../kit/chart.tsx';
import {
  addDays,
  Card,
  type Column,
  dayIn,
  duration,
  Empty,
  href,
  isDay,
  Loaded,
  PagedTable,
  type PageOf,
  path,
  rangeOfDays,
  Time,
  useAddress,
  useGet,
  useSession,
} from '../kit/index.ts';
import type { Place } from './map/geometry.ts';
import { coordinates, length, type Truck } from './truck.ts';

type NamedPlace = Place & { geofenceName: string | null };

/** A trip has `from`, `to` and `distance`; a stop is a place; a visit has only its geofence. */
interface Episode extends NamedPlace {
  start: string;
  end: string | null;
  seconds: number;
  distance: number;
  from: NamedPlace;
  to: NamedPlace;
}

const where = (place: NamedPlace): VNode | string =>
  place.geofenceName ?? <span class="muted">{coordinates(place)}</span>;

const KINDS: Record<
  'trips' | 'stops' | 'visits',
  { title: string; about: string; columns: Column<Episode>[] }
> = {
  trips: {
    title: 'Trips',
    about: 'A trip starts when the truck is 200 m from its stop.',
    columns: [
      { title: 'From', minor: true, cell: ({ from }) => where(from) },
      { title: 'To', minor: true, cell: ({ to }) => where(to) },
      { title: 'Distance', number: true, cell: ({ distance }) => length(distance) },
    ],
  },
  stops: {
    title: 'Stops',
    about: 'A stop is three minutes or more in one place.',
    columns: [{ title: 'Place', cell: where }],
  },
  visits: {
    title: 'Visits',
    about: 'A visit is the time inside a geofence.',
    columns: [{ title: 'Geofence', cell: ({ geofenceName }) => geofenceName }],
  },
};

export function Episodes({ truck: { id, last }, kind }: { truck: Truck; kind: keyof typeof KINDS }): VNode {
  const { zone } = useSession();
  const { query, setQuery } = useAddress();
  const to = isDay(query.to) ? query.to : dayIn(zone, last.at);
  const from = isDay(query.from) && query.from <= to ? query.from : to;
  const range = rangeOfDays(from, to, zone);
  const { title, about, columns } = KINDS[kind];
  const day = (label: string, name: string, value: string): VNode => (
    <label class="row">
      {label}
      <input
        type="date"
        defaultValue={value}
        onChange={(event) => setQuery({ [name]: event.currentTarget.value })}
      />
    </label>
  );
  return (
    <Card
      title={title}
      about={`${from === to ? `On ${to}` : `From ${from} to ${to}`}. ${about}`}
      actions={
        <>
          {day('From', 'from', from)}
          {day('To', 'to', to)}
          {kind === 'trips' && (
            <a class="button" download="trips.csv" href={href('/v1/reports/trips', { truck: id, ...range })}>
              Download CSV
            </a>
          )}
        </>
      }
    >
      <PagedTable<Episode>
        label={title}
        from={path`/v1/trucks/${id}/${kind}`}
        query={range}
        everyMs={30_000}
        columns={[
          {
            title: 'Start',
            cell: ({ start }) => (
              <a class="start" href={href(path`/trucks/${id}`, { at: start })}>
                <Time at={start} />
              </a>
            ),
          },
          ...columns,
          {
            title: 'Time',
            number: true,
            cell: ({ seconds, end }) => `${duration(seconds)}${end ? '' : ' so far'}`,
          },
        ]}
        empty={
          <Empty title={`No ${kind} on these days`} icon={Route}>
            Choose an earlier first day.
          </Empty>
        }
      />
    </Card>
  );
}

export function DistanceByDay({ id }: { id: string }): VNode {
  const { zone } = useSession();
  const days = useGet<PageOf<{ date: string; distance: number }>>(path`/v1/trucks/${id}/days`, {}, 60_000);
  const total = days.data?.items.reduce((sum, { distance }) => sum + distance, 0);
  return (
    <Card
      title="Distance by day"
      about={total !== undefined && `${length(total)} in its last week, by the days of ${zone}.`}
    >
      <Loaded from={days}>
        {({ items }) => {
          const week =
            items.length > 0 ? [6, 5, 4, 3, 2, 1, 0].map((back) => addDays(items.at(-1)!.date, -back)) : [];
          const km = new Map(items.map(({ date, distance }) => [date, Math.round(distance / 100) / 10]));
          return (
            <Chart
              label="Kilometres by day"
              height={170}
              times={week}
              series={[{ label: 'km', kind: 'bars', values: week.map((day) => km.get(day) ?? null) }]}
            />
          );
        }}
      </Loaded>
    </Card>
  );
}
