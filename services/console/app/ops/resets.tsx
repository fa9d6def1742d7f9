import { History } from 'lucide';
import type { VNode } from 'preact';
import type { ResetPlan, ResetRecord } from '../../../../sdk/admin/reports.ts';
import {
  api,
  Badge,
  Card,
  Empty,
  FormDialog,
  Loaded,
  type PageOf,
  Table,
  Time,
  useGet,
  useLoad,
} from '../kit/index.ts';
import { PlanPreview } from './plan.tsx';
import { Amount, groupRoute } from './reports.tsx';

const UndoPreview = ({ route, id }: { route: string; id: string }): VNode => (
  <Loaded from={useLoad(() => api.post<ResetPlan>(route, { id }), [route, id])}>
    {(plan) => <PlanPreview plan={plan} />}
  </Loaded>
);

function Undo({ group, id }: { group: string; id: string }): VNode {
  const route = groupRoute(group, '/undo');
  return (
    <FormDialog
      label="Undo"
      title={`Undo reset ${id}?`}
      submit="Move the offsets back"
      kind="danger"
      onSubmit={(_values, idempotencyKey) =>
        api.post(route, { id, execute: true }, { idempotencyKey }).then(() => 'The reset was undone.')
      }
    >
      <UndoPreview route={route} id={id} />
    </FormDialog>
  );
}

export const Resets = ({ group }: { group: string }): VNode => (
  <Card>
    <Loaded from={useGet<PageOf<ResetRecord>>(groupRoute(group, '/resets'))}>
      {({ items }) => (
        <Table
          label="Resets"
          rows={items}
          columns={[
            { title: 'Reset', minor: true, cell: ({ id }) => <code>{id}</code> },
            { title: 'When', cell: ({ at }) => <Time at={at} /> },
            { title: 'By', cell: ({ by }) => by },
            { title: 'Read again', number: true, minor: true, cell: ({ reread }) => <Amount of={reread} /> },
            {
              title: 'Passed over',
              number: true,
              minor: true,
              cell: ({ skipped }) => <Amount of={skipped} />,
            },
            {
              cell({ id, undoes }) {
                if (undoes) return <Badge tone="info">Undid {undoes}</Badge>;
                return items.some((each) => each.undoes === id) ? (
                  <Badge>Undone</Badge>
                ) : (
                  <Undo group={group} id={id} />
                );
              },
            },
          ]}
          empty={
            <Empty title="No resets yet" icon={History}>
              Reset offsets makes the group read events again, or pass over them. Each reset is kept here,
              with its undo.
            </Empty>
          }
        />
      )}
    </Loaded>
  </Card>
);
