import { CircleCheck } from 'lucide';
import type { VNode } from 'preact';
import type { DeadLetter, Tally } from '../../../../sdk/admin/reports.ts';
import {
  Card,
  count,
  Empty,
  href,
  Loaded,
  PagedTable,
  path,
  Table,
  Time,
  useAddress,
  useGet,
} from '../kit/index.ts';
import { type Group, groupRoute, groupView, LIVE_MS } from './reports.tsx';
import { SettleButtons } from './settle-buttons.tsx';

export const NoDeadLetters = (): VNode => (
  <Card>
    <Empty title="No dead letters" icon={CircleCheck}>
      An event that a stage cannot handle is kept here, until you replay or discard it.
    </Empty>
  </Card>
);

export const Causes = ({ group, title }: { group: string; title: string }): VNode => (
  <Card title={title} actions={<SettleButtons group={group} choice={{ all: true }} />}>
    <Loaded from={useGet<Tally>(groupRoute(group, '/causes'), undefined, LIVE_MS)}>
      {({ causes }) => (
        <Table
          label={`Causes in ${group}`}
          rows={causes}
          keyOf={({ cause }) => cause}
          columns={[
            {
              title: 'Cause',
              cell: ({ cause }) => (
                <a href={href(groupView(group, '/dead-letters'), { error: cause })}>
                  {cause || 'No message'}
                </a>
              ),
            },
            { title: 'Count', number: true, cell: (each) => count(each.count) },
            { cell: ({ cause }) => cause && <SettleButtons group={group} choice={{ error: cause }} /> },
          ]}
        />
      )}
    </Loaded>
  </Card>
);

export function DeadLetters({ group: { name, deadLetters } }: { group: Group }): VNode {
  const { error } = useAddress().query;
  if (deadLetters === 0) return <NoDeadLetters />;
  return (
    <>
      <Causes group={name} title="By cause" />
      <Card
        title="Oldest first"
        about={error}
        actions={error && <a href={href(groupView(name, '/dead-letters'))}>Show every cause</a>}
      >
        <PagedTable<DeadLetter>
          label="Dead letters"
          from={groupRoute(name, '/dead-letters')}
          query={{ error }}
          everyMs={LIVE_MS}
          columns={[
            {
              title: 'Record',
              cell: ({ id, topic, partition, offset }) => (
                <a
                  href={href(groupView(name, path`/dead-letters/${id}`))}
                >{`${topic}:${partition}@${offset}`}</a>
              ),
            },
            { title: 'Key', minor: true, cell: ({ key }) => <code>{key}</code> },
            { title: 'Error', minor: true, cell: (letter) => letter.error },
            { title: 'Attempts', minor: true, number: true, cell: ({ attempts }) => attempts },
            { title: 'Failed', number: true, cell: ({ failedAt }) => <Time at={failedAt} ago /> },
          ]}
          empty={<Empty title="None with this cause">Pick another cause above.</Empty>}
        />
      </Card>
    </>
  );
}
