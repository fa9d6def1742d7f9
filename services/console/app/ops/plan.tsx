import type { VNode } from 'preact';
import type { ResetPlan } from '../../../../sdk/admin/reports.ts';
import { Badge, count, Notice, plural, Table } from '../kit/index.ts';

export const PlanPreview = ({ plan: { moves, reread, skipped } }: { plan: ResetPlan }): VNode => (
  <>
    <Notice tone={skipped ? 'warn' : 'info'}>
      {plural(reread, 'record')} will be read again, and {count(skipped)} passed over.
    </Notice>
    <Table
      label="Moves"
      rows={moves}
      columns={[
        { title: 'Partition', cell: ({ topic, partition }) => `${topic}:${partition}` },
        { title: 'From', number: true, cell: ({ from }) => (from === null ? '–' : count(from)) },
        {
          title: 'To',
          number: true,
          cell: ({ to, clampedFrom }) => (
            <>
              {clampedFrom !== undefined && <Badge>{clampedFrom < to ? 'start' : 'end'} of the log</Badge>}{' '}
              {count(to)}
            </>
          ),
        },
      ]}
    />
  </>
);
