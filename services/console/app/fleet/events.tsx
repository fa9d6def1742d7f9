import { Siren } from 'lucide';
import type { VNode } from 'preact';
import { Badge, Empty, href, PagedTable, path, Time } from '../kit/index.ts';

interface FleetEvent {
  id: string;
  truck: string;
  at: string;
  summary: string;
  alerts: { rule: string; name: string; smsCapped?: true }[];
}

export const Events = ({ truck, alerted }: { truck?: string; alerted?: string }): VNode => (
  <PagedTable<FleetEvent>
    label="Events"
    from="/v1/fleet-events"
    query={{ truck, alerted }}
    everyMs={5000}
    columns={[
      {
        title: 'What happened',
        cell: ({ truck, at, summary }) => (
          <a class="event" href={href(path`/trucks/${truck}`, { at })}>
            {summary}
          </a>
        ),
      },
      {
        title: 'Alerts',
        cell: ({ alerts }) => (
          <span class="tags">
            {alerts.map(({ rule, name, smsCapped }) => (
              <Badge key={rule} tone="warn">
                {name}
                {smsCapped && ' (over its SMS limit)'}
              </Badge>
            ))}
          </span>
        ),
      },
      { title: 'Time', minor: true, number: true, cell: ({ at }) => <Time at={at} /> },
      { title: 'Age', number: true, cell: ({ at }) => <Time at={at} ago /> },
    ]}
    empty={
      <Empty title={alerted ? 'No alerts yet' : 'No events yet'} icon={Siren}>
        Live positions raise events when a truck sets off, stops or crosses a geofence, and{' '}
        <a href={href('/alerts/rules')}>rules</a> turn them into alerts. Imported files raise none.
      </Empty>
    }
  />
);
