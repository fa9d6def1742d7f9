import 'uplot/dist/uPlot.min.css';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import uPlot from 'uplot';
import { DAY_MS } from './days.ts';
import { dateTime, formatTime } from './format.ts';
import { useSession } from './session.ts';
import { Table } from './table.tsx';
import { colour, useDark } from './theme.ts';

export interface Series {
  label: string;
  /** One for each time; null is a gap. */
  values: (number | null)[];
  /** Default: a line. `dashed` suits a benchmark. */
  kind?: 'area' | 'bars' | 'dashed';
}

interface ChartProps {
  /** What it shows, for those who cannot see it. */
  label: string;
  /** Milliseconds or ISO times; or calendar days (2027-01-31), which belong to no zone. */
  times: (number | string)[];
  series: Series[];
  height?: number;
}

interface Clock {
  zone: string;
  days: boolean;
}

const AXIS = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const WHOLE_STEPS = [0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) =>
  [1, 2, 5].map((step) => step * 10 ** power),
);
const DAY = { day: 'numeric', month: 'short' } as const;
const show = (value?: number | null): string =>
  value?.toLocaleString('en', { maximumFractionDigits: 2 }) ?? '–';
const when = (at: number | string, { zone, days }: Clock): string =>
  days ? formatTime(at, zone, { ...DAY, year: 'numeric' }) : dateTime(at, zone);

function optionsOf(series: Series[], clock: Clock): Omit<uPlot.Options, 'width' | 'height'> {
  const axis = { stroke: colour('muted'), font: '12px "Inter Variable", sans-serif', ticks: { show: false } };
  const tick = (at: number, step: number): string =>
    formatTime(at, clock.zone, step >= DAY_MS ? DAY : { timeStyle: step < 60_000 ? 'medium' : 'short' });
  // Bars are counts, and those at the ends need half a day beside them.
  const bars = clock.days && series.some(({ kind }) => kind === 'bars');
  return {
    ms: 1,
    tzDate: (at) => uPlot.tzDate(new Date(at), clock.zone),
    padding: [12, 28, 0, 0],
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: bars ? { range: (_plot, min, max) => [min - DAY_MS / 2, max + DAY_MS / 2] } : {},
      y: { range: (_plot, _min, max) => [0, max > 0 ? max * 1.1 : 1] },
    },
    axes: [
      {
        ...axis,
        size: 32,
        space: 64,
        grid: { show: false },
        incrs: clock.days ? [1, 2, 7, 14, 28, 91, 364].map((days) => days * DAY_MS) : undefined,
        values: (_plot, splits, _axis, _space, step) => splits.map((at) => tick(at, step)),
      },
      {
        ...axis,
        ...(bars && { incrs: WHOLE_STEPS }),
        grid: { stroke: colour('line'), width: 1 },
        values: (_plot, splits) => splits.map((each) => AXIS.format(each)),
      },
    ],
    series: [
      {
        label: clock.days ? 'Day' : `Time (${clock.zone})`,
        value: (_plot, at) => (at ? when(at, clock) : '–'),
      },
      ...series.map(({ label, kind }, index): uPlot.Series => {
        const stroke = colour(kind === 'dashed' ? 'muted' : `series-${(index % 4) + 1}`);
        return {
          label,
          stroke,
          width: kind === 'bars' ? 0 : 2,
          fill: kind === 'bars' ? stroke : kind === 'area' ? `${stroke}22` : undefined,
          dash: kind === 'dashed' ? [6, 5] : undefined,
          paths: kind === 'bars' ? uPlot.paths.bars!({ size: [0.6, 28] }) : undefined,
          points: { show: (plot) => kind !== 'bars' && plot.data[0].length === 1 },
          value: (_plot, value) => show(value),
        };
      }),
    ],
  };
}

/** Values over time, with the same figures as a table. */
export function Chart({ label, times, series, height = 220 }: ChartProps): VNode {
  const { zone } = useSession();
  const days = typeof times[0] === 'string' && times[0].length === 10;
  const clock = { zone: days ? 'UTC' : zone, days };
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const [asTable, setAsTable] = useState(false);
  const data: uPlot.AlignedData = [times.map((at) => +new Date(at)), ...series.map(({ values }) => values)];

  useEffect(() => {
    const element = holder.current!;
    const size = (): { width: number; height: number } => ({ width: element.clientWidth, height });
    const made = (plot.current = new uPlot({ ...optionsOf(series, clock), ...size() }, data, element));
    const observer = new ResizeObserver(() => made.width !== element.clientWidth && made.setSize(size()));
    observer.observe(element);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [useDark(), height, JSON.stringify([clock, series.map(({ label, kind }) => [label, kind])])]);
  useEffect(() => plot.current?.setData(data), [times, series]);

  return (
    <figure class="chart">
      <div ref={holder} role="img" aria-label={label} />
      <details onToggle={(event) => setAsTable(event.currentTarget.open)}>
        <summary>Show as a table</summary>
        {asTable && (
          <Table
            label={label}
            rows={times.map((at, index) => ({ at, index })).reverse()}
            columns={[
              { title: days ? 'Day' : 'Time', cell: ({ at }) => when(at, clock) },
              ...series.map(({ label, values }) => ({
                title: label,
                number: true,
                cell: ({ index }: { index: number }) => show(values[index]),
              })),
            ]}
          />
        )}
      </details>
    </figure>
  );
}
