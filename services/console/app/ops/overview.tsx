import './flow.css';
import type { VNode } from 'preact';
import { Chart } from '../kit/chart.tsx';
import {
  Badge,
  Card,
  count,
  duration,
  Loaded,
  Notice,
  Page,
  plural,
  Stat,
  Stats,
  useGet,
  type Views,
} from '../kit/index.ts';
import { FlowMap } from './flow-map.tsx';
import { type Flow, GroupLink, LIVE_MS, perSecond, RATINGS, useFlow } from './reports.tsx';

function Stores(): VNode {
  const { data, error } = useGet<{ kafka: boolean; mongodb: boolean }>('/readyz', { tenant: null }, LIVE_MS);
  if (error) return <Badge tone="bad">Not ready</Badge>;
  return (
    <>
      {data && <Badge tone="good">Kafka is up</Badge>}
      {data && <Badge tone={data.mongodb ? 'good' : 'bad'}>MongoDB is {data.mongodb ? 'up' : 'down'}</Badge>}
    </>
  );
}

function Totals({ flow: { groups, topics, history } }: { flow: Flow }): VNode {
  const sum = (field: 'lag' | 'waiting' | 'deadLetters'): number =>
    groups.reduce((all, group) => all + group[field], 0);
  const oldest = Math.max(0, ...groups.map(({ lagSeconds }) => lagSeconds));
  return (
    <Stats>
      <Stat
        label="Records in"
        value={perSecond(history.at(-1)?.rate ?? 0)}
        note={`on ${plural(topics.length, 'topic')}`}
      />
      <Stat
        label="Lag"
        value={count(sum('lag'))}
        note={sum('lag') ? `the oldest for ${duration(oldest)}` : `in ${plural(groups.length, 'group')}`}
      />
      <Stat
        label="Waiting"
        value={count(sum('waiting'))}
        note="for a retry"
        tone={sum('waiting') ? 'warn' : undefined}
      />
      <Stat
        label="Dead letters"
        value={count(sum('deadLetters'))}
        note="kept until you act"
        tone={sum('deadLetters') ? 'bad' : undefined}
      />
    </Stats>
  );
}

const Overview = (): VNode => (
  <Page
    title="Flow"
    about="Events enter a topic, and each group under it handles them at its own pace."
    actions={<Stores />}
  >
    <Loaded from={useFlow()}>
      {(flow) => (
        <>
          {flow.groups
            .filter(({ builtIn, cause }) => builtIn && cause)
            .map(({ name, rating, cause }) => (
              <Notice key={name} tone={RATINGS[rating].tone}>
                <GroupLink name={name} />: {cause}
              </Notice>
            ))}
          <Totals flow={flow} />
          <Card>
            <FlowMap flow={flow} />
          </Card>
          <Card title="Records a second, into all topics">
            <Chart
              label="Records a second, into all topics"
              height={150}
              times={flow.history.map(({ at }) => at)}
              series={[
                { label: 'Records a second', kind: 'area', values: flow.history.map(({ rate }) => rate) },
              ]}
            />
          </Card>
        </>
      )}
    </Loaded>
  </Page>
);

export const views: Views = { '/flow': Overview };
