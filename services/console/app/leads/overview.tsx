import { Car, Download } from 'lucide';
import type { VNode } from 'preact';
import {
  Card,
  count,
  dayIn,
  Empty,
  href,
  Icon,
  Loaded,
  PagedTable,
  path,
  plural,
  Stat,
  Stats,
  useGet,
  useSession,
} from '../kit/index.ts';
import { adPath, type AdReport, type Daily, detailsOf, rate, titleOf } from './ad.ts';
import { Versus } from './benchmark.tsx';
import { DailyCharts } from './daily-charts.tsx';
import { periodBefore, usePeriod } from './period.tsx';
import './leads.css';

const EVERY_MS = 60_000;

function Ads({ dealer }: { dealer: string }): VNode {
  const { role } = useSession();
  const [period, periodQuery] = usePeriod();
  const from = path`/v1/dealers/${dealer}/stats`;
  const downloads = ['ad', 'day'].map((by) => (
    <a key={by} class="button" download href={href(`${from}.csv`, { ...period, by })}>
      <Icon of={Download} /> CSV by {by}
    </a>
  ));
  return (
    <Card
      title="Ads"
      about="The benchmark is the views a day of other dealers’ similar ads."
      actions={downloads}
    >
      <PagedTable<AdReport>
        label="Ads"
        from={from}
        query={period}
        everyMs={EVERY_MS}
        columns={[
          {
            title: 'Ad',
            cell: (ad) => (
              <div class="two-lines">
                <a href={href(adPath(role, dealer, ad.id), periodQuery)}>{titleOf(ad.id, ad)}</a>
                <small>{detailsOf(ad)}</small>
              </div>
            ),
          },
          { title: 'Views', number: true, cell: ({ views }) => count(views) },
          { title: 'Leads', number: true, cell: ({ leads }) => count(leads) },
          { title: 'Days online', number: true, minor: true, cell: ({ daysOnline }) => daysOnline },
          {
            title: 'Views a day',
            number: true,
            minor: true,
            cell: ({ viewsPerDay }) => (viewsPerDay === null ? '–' : rate(viewsPerDay)),
          },
          { title: 'Benchmark', cell: (ad) => <Versus {...ad} /> },
        ]}
        empty={
          <Empty title="No ads yet" icon={Car}>
            An ad shows here once it is imported, or has its first view or lead.
          </Empty>
        }
      />
    </Card>
  );
}

/** A dealer's views and leads in the period of the address, and each ad against its benchmark. */
export function Overview({ dealer }: { dealer: string }): VNode {
  const [period] = usePeriod();
  const today = dayIn(useSession().zone);
  const stats = path`/v1/dealers/${dealer}/stats`;
  const now = useGet<Daily>(stats, { ...period, limit: 1 }, EVERY_MS);
  const before = useGet<Daily>(stats, { ...periodBefore(period), limit: 1 }).data;
  const earlier = (value?: number): string | undefined =>
    value === undefined ? '\u00a0' : `Period before: ${count(value)}`;
  return (
    <Loaded from={now}>
      {({ views, leads, days }) => (
        <>
          <Stats>
            <Stat label="Views" value={count(views)} note={earlier(before?.views)} />
            <Stat label="Leads" value={count(leads)} note={earlier(before?.leads)} />
            <Stat
              label={period.to === today ? 'Views today' : 'Views on the last day'}
              value={count(days.at(-1)!.views)}
              note={`and ${plural(days.at(-1)!.leads, 'lead')}`}
            />
            <Stat label="Views per lead" value={leads > 0 ? count(views / leads) : '–'} note="on average" />
          </Stats>
          <DailyCharts days={days} />
          <Ads dealer={dealer} />
        </>
      )}
    </Loaded>
  );
}
