import type { VNode } from 'preact';
import { Chart } from '../kit/chart.tsx';
import { Badge, Card, count, Empty, Loaded, type PageOf, Table, useGet } from '../kit/index.ts';
import { Amount, type GroupDetail, groupRoute, LIVE_MS, TopicLink } from './reports.tsx';

interface Sample {
  at: string;
  lag: number;
  arrived: number | null;
  handled: number | null;
}

// A member's id is its client's id and a UUID, whose end tells members apart.
const Member = ({ id }: { id: string }): VNode => <code title={id}>{id.slice(-8)}</code>;

function Trend({ items }: { items: Sample[] }): VNode {
  const times = items.map(({ at }) => at);
  return (
    <div class="columns">
      <Card title="Lag">
        <Chart
          label="Lag over time"
          height={170}
          times={times}
          series={[{ label: 'Lag', kind: 'area', values: items.map(({ lag }) => lag) }]}
        />
      </Card>
      <Card title="Records a second">
        <Chart
          label="Records that arrived and were handled, a second"
          height={170}
          times={times}
          series={[
            { label: 'Handled', kind: 'area', values: items.map(({ handled }) => handled) },
            { label: 'Arrived', kind: 'dashed', values: items.map(({ arrived }) => arrived) },
          ]}
        />
      </Card>
    </div>
  );
}

export const Progress = ({ group: { name, partitions, members } }: { group: GroupDetail }): VNode => (
  <>
    <Loaded from={useGet<PageOf<Sample>>(groupRoute(name, '/trend'), undefined, LIVE_MS)}>
      {({ items }) => <Trend items={items} />}
    </Loaded>
    <Card title="Members">
      <Table
        label="Members"
        rows={members}
        columns={[
          { title: 'Member', cell: ({ id }) => <Member id={id} /> },
          { title: 'Client', cell: ({ clientId }) => clientId },
          { title: 'Host', minor: true, cell: ({ host }) => host.replace(/^\//, '') },
          {
            title: 'Partitions',
            number: true,
            cell: ({ id }) => partitions.filter(({ member }) => member === id).length,
          },
        ]}
        empty={<Empty title="No members">It is paused, or no process runs it.</Empty>}
      />
    </Card>
    <Card title="Partitions">
      <Table
        label="Partitions"
        rows={partitions}
        columns={[
          { title: 'Topic', cell: ({ topic }) => <TopicLink name={topic} /> },
          { title: 'Partition', number: true, cell: ({ partition }) => partition },
          { title: 'Offset', number: true, cell: ({ offset }) => count(offset) },
          { title: 'End', number: true, minor: true, cell: ({ end }) => count(end) },
          {
            title: 'Lag',
            number: true,
            cell: ({ lag, expired }) => (
              <>
                {!!expired && <Badge tone="bad">{count(expired)} expired</Badge>} <Amount of={lag} />
              </>
            ),
          },
          {
            title: 'Member',
            number: true,
            minor: true,
            cell: ({ member }) => (member ? <Member id={member} /> : '–'),
          },
        ]}
        empty={<Empty title="No offsets yet">They appear when a member starts to read.</Empty>}
      />
    </Card>
  </>
);
