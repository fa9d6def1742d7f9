import { ExternalLink } from 'lucide';
import type { VNode } from 'preact';
import { Card, count, Icon, Loaded, Page, path, Stat, Stats, useGet } from '../kit/index.ts';
import { type AdReport, type Daily, detailsOf, titleOf } from './ad.ts';
import { Comparison } from './benchmark.tsx';
import { DailyCharts } from './daily-charts.tsx';
import { LeadTable } from './lead-table.tsx';
import { daysIn, PeriodPicker, usePeriod } from './period.tsx';

interface AdViewProps {
  dealer: string;
  ad: string;
  parent: [title: string, to: string];
}

export function AdView({ dealer, ad, parent }: AdViewProps): VNode {
  const [period] = usePeriod();
  const report = useGet<AdReport & Daily>(path`/v1/dealers/${dealer}/ads/${ad}/stats`, period, 60_000);
  const { data } = report;
  return (
    <Page
      title={titleOf(ad, data)}
      about={data && detailsOf(data)}
      parent={parent}
      actions={
        <>
          <PeriodPicker />
          {data?.url && (
            <a class="button" href={data.url} target="_blank" rel="noreferrer">
              <Icon of={ExternalLink} /> Open the ad
            </a>
          )}
        </>
      }
    >
      <Loaded from={report}>
        {(figures) => (
          <>
            <Stats>
              <Stat
                label="Views"
                value={count(figures.views)}
                note={`${count(figures.total.views)} of all time`}
              />
              <Stat
                label="Leads"
                value={count(figures.leads)}
                note={`${count(figures.total.leads)} of all time`}
              />
              <Stat label="Days online" value={figures.daysOnline} note={`of ${daysIn(period)}`} />
              <Stat
                label="Asking price"
                value={figures.price == null ? '–' : count(figures.price)}
                note={[figures.make, figures.model].join(' ')}
              />
            </Stats>
            <Comparison {...figures} />
            <DailyCharts days={figures.days} benchmark={figures.benchmark?.viewsPerDay} />
            <Card title="This ad’s leads">
              <LeadTable query={{ dealer, ad }} limit={10} none="Buyers who ask about this ad show here." />
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}
