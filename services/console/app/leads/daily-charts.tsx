import type { VNode } from 'preact';
import { Chart, type Series } from '../kit/chart.tsx';
import { Card, useSession } from '../kit/index.ts';
import type { Daily } from './ad.ts';

/** `benchmark` is the views a day of similar ads. */
export function DailyCharts({ days, benchmark }: Pick<Daily, 'days'> & { benchmark?: number }): VNode {
  const about = `By day, ${useSession().zone}`;
  const times = days.map(({ date }) => date);
  const views: Series[] = [{ label: 'Views', kind: 'area', values: days.map(({ views }) => views) }];
  if (benchmark !== undefined)
    views.push({ label: 'Similar ads', kind: 'dashed', values: days.map(() => benchmark) });
  return (
    <div class="columns">
      <Card title="Views" about={about}>
        <Chart label="Views by day" times={times} series={views} height={180} />
      </Card>
      <Card title="Leads" about={about}>
        <Chart
          label="Leads by day"
          times={times}
          series={[{ label: 'Leads', kind: 'bars', values: days.map(({ leads }) => leads) }]}
          height={180}
        />
      </Card>
    </div>
  );
}
