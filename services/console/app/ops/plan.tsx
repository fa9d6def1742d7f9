import type { VNode } from 'preact';
import { Badge, count, Notice, plural, Table } from '../kit/index.ts';

export interface Plan {
  moves: { topic: string; partition: number; from: number | null; to: number; clampedFrom?: number }[];
  reread: number;
  skipped: number;
}

export const PlanPreview = ({ plan: { moves, reread, skipped } }: { plan: Plan }): VNode => (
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
