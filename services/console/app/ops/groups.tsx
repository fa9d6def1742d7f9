import type { VNode } from 'preact';
import {
  Badge,
  Card,
  count,
  duration,
  Empty,
  Filter,
  href,
  Loaded,
  Page,
  Table,
  useAddress,
  type Views,
} from '../kit/index.ts';
import { DeadLetter } from './dead-letter.tsx';
import { GroupPage } from './group.tsx';
import { Amount, GroupLink, groupView, perSecond, Rating, useFlow } from './reports.tsx';

function Groups(): VNode {
  const { q = '' } = useAddress().query;
  return (
    <Page
      title="Groups"
      about="Every consumer group, other clients' too."
      actions={<Filter label="Find a group" name="q" />}
    >
      <Card>
        <Loaded from={useFlow()}>
          {({ groups }) => (
            <Table
              label="Groups"
              rows={groups
                .filter(({ name }) => name.includes(q))
                .sort((one, other) => one.name.localeCompare(other.name))}
              keyOf={({ name }) => name}
              columns={[
                { title: 'Group', cell: ({ name }) => <GroupLink name={name} /> },
                { title: 'State', cell: (group) => <Rating of={group} /> },
                {
                  title: 'Reads',
                  minor: true,
                  cell: ({ topics }) => <span class="muted">{topics.join(', ')}</span>,
                },
                {
                  title: 'Members',
                  minor: true,
                  number: true,
                  cell: ({ members }) => <Amount of={members.length} />,
                },
                { title: 'Rate', minor: true, number: true, cell: ({ rate }) => perSecond(rate) },
                { title: 'Lag', number: true, cell: ({ lag }) => <Amount of={lag} /> },
                {
                  title: 'Behind',
                  minor: true,
                  number: true,
                  cell: ({ lag, lagSeconds }) => (lag ? duration(lagSeconds) : ''),
                },
                {
                  title: 'Waiting',
                  minor: true,
                  number: true,
                  cell: ({ waiting }) => <Amount of={waiting} />,
                },
                {
                  title: 'Dead',
                  number: true,
                  cell: ({ name, deadLetters }) =>
                    deadLetters ? (
                      <a href={href(groupView(name, '/dead-letters'))}>
                        <Badge tone="bad">{count(deadLetters)}</Badge>
                      </a>
                    ) : (
                      <Amount of={0} />
                    ),
                },
              ]}
              empty={
                <Empty title="No groups found">
                  A group appears when a stage or another client starts to read.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

export const views: Views = {
  '/groups': Groups,
  '/groups/:name/dead-letters/:id': DeadLetter,
  '/groups/:name/:tab?': GroupPage,
};
