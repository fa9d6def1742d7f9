import { Smartphone } from 'lucide';
import type { VNode } from 'preact';
import { Card, count, Empty, Filter, Page, PagedTable, Time, useAddress, type Views } from '../kit/index.ts';
import { AddPhone } from './add-phone.tsx';
import './fleet.css';

interface Refusal {
  truck: string;
  app: string;
  reason: string;
  count: number;
  lastAt: string;
}

const Phones = (): VNode => (
  <Page
    title="Phones"
    about="Drivers report with Traccar Client, OsmAnd, OwnTracks or Overland."
    actions={<AddPhone opener="primary" />}
  >
    <Card
      title="Refused fixes"
      about="What phones sent in the last 30 days and was not stored."
      actions={<Filter label="Truck id" name="truck" />}
    >
      <PagedTable<Refusal>
        label="Refused fixes"
        from="/v1/phones/refusals"
        query={{ truck: useAddress().query.truck }}
        everyMs={5000}
        columns={[
          { title: 'Truck', cell: ({ truck }) => <strong>{truck}</strong> },
          { title: 'App', minor: true, cell: ({ app }) => app },
          { title: 'Reason', cell: ({ reason }) => reason },
          { title: 'Count', number: true, cell: (refusal) => count(refusal.count) },
          { title: 'Latest', minor: true, number: true, cell: ({ lastAt }) => <Time at={lastAt} ago /> },
        ]}
        empty={
          <Empty title="Nothing was refused" icon={Smartphone}>
            When a phone's truck does not show on the map, look here for the reason, such as a wrong clock.
          </Empty>
        }
      />
    </Card>
  </Page>
);

export const views: Views = { '/phones': Phones };
