import type { VNode } from 'preact';
import {
  Action,
  api,
  Badge,
  Confirm,
  count,
  duration,
  Loaded,
  Notice,
  Page,
  Stat,
  Stats,
  Tabs,
  useAddress,
  useGet,
} from '../kit/index.ts';
import { DeadLetters } from './dead-letters.tsx';
import { Progress } from './progress.tsx';
import { type GroupDetail, groupRoute, groupView, LIVE_MS, Rating, RATINGS } from './reports.tsx';
import { ResetButton } from './reset.tsx';
import { Resets } from './resets.tsx';

function Steering({ group }: { group: GroupDetail }): VNode {
  const { name, rating, stage, members } = group;
  const { go } = useAddress();
  return (
    <>
      {rating === 'PAUSED' && (
        <Action run={() => api.post(groupRoute(name, '/resume')).then(() => 'Resumed.')}>Resume</Action>
      )}
      {rating !== 'PAUSED' && stage && (
        <Confirm
          label="Pause"
          title={`Pause ${name}?`}
          kind="primary"
          run={() => api.post(groupRoute(name, '/pause')).then(() => 'Paused.')}
        >
          Its members finish what they hold and leave. Events wait in Kafka, and it stays paused through
          restarts.
        </Confirm>
      )}
      {members.length === 0 && (
        <Confirm
          label="Delete"
          title={`Delete ${name}?`}
          run={() => api.delete(groupRoute(name)).then(() => go('/groups'))}
        >
          This removes its offsets and any pause, and cannot be undone. If it runs again, it starts as a new
          group.
        </Confirm>
      )}
      <ResetButton group={group} />
    </>
  );
}

export function GroupPage({ name, tab }: { name: string; tab?: string }): VNode {
  const load = useGet<GroupDetail>(groupRoute(name), undefined, LIVE_MS);
  const { data } = load;
  return (
    <Page
      title={name}
      parent={['Groups', '/groups']}
      badge={data && <Rating of={data} />}
      about={data?.topics.length ? `Reads ${data.topics.join(' and ')}.` : undefined}
      actions={data && <Steering group={data} />}
    >
      <Loaded from={load}>
        {(group) => (
          <>
            {group.cause && <Notice tone={RATINGS[group.rating].tone}>{group.cause}</Notice>}
            <Stats>
              <Stat label="Lag" value={count(group.lag)} />
              <Stat label="Behind by" value={duration(group.lagSeconds)} />
              <Stat label="Waiting for a retry" value={count(group.waiting)} />
              <Stat label="Members" value={count(group.members.length)} />
            </Stats>
            <Tabs
              tabs={[
                ['Progress', groupView(name)],
                [
                  <>
                    Dead letters{' '}
                    {group.deadLetters > 0 && <Badge tone="bad">{count(group.deadLetters)}</Badge>}
                  </>,
                  groupView(name, '/dead-letters'),
                ],
                ['Resets', groupView(name, '/resets')],
              ]}
            />
            {tab === 'dead-letters' ? (
              <DeadLetters group={group} />
            ) : tab === 'resets' ? (
              <Resets group={name} />
            ) : (
              <Progress group={group} />
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
