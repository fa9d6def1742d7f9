import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  Card,
  count,
  Dialog,
  Empty,
  Facts,
  Filter,
  Json,
  Loaded,
  Notice,
  Page,
  PagedTable,
  path,
  Stat,
  Stats,
  Table,
  Time,
  useAddress,
  useSession,
  type Views,
} from '../kit/index.ts';
import { Amount, type Flow, LIVE_MS, perSecond, TopicLink, useFlow } from './reports.tsx';

interface TopicRecord {
  partition: number;
  offset: number;
  key: string | null;
  receivedAt: string;
  event?: unknown;
  error?: string;
}

const readersOf = ({ groups }: Flow, topic: string): string[] =>
  groups.flatMap(({ name, topics }) => (topics.includes(topic) ? name : []));
// The id says little, and the tenant is in the key.
const gistOf = (event: unknown): string =>
  JSON.stringify({ ...(event as object), id: undefined, tenant: undefined }).slice(0, 300);
const placeOf = ({ partition, offset }: TopicRecord): string => `${partition}@${offset}`;

const Topics = (): VNode => (
  <Page title="Topics" about="Open one to look at its events, decoded.">
    <Card>
      <Loaded from={useFlow()}>
        {(flow) => (
          <Table
            label="Topics"
            rows={flow.topics}
            keyOf={({ name }) => name}
            columns={[
              { title: 'Topic', cell: ({ name }) => <TopicLink name={name} /> },
              {
                title: 'Read by',
                minor: true,
                cell: ({ name }) => <span class="muted">{readersOf(flow, name).join(', ')}</span>,
              },
              { title: 'Partitions', number: true, minor: true, cell: ({ partitions }) => partitions },
              { title: 'Records', number: true, cell: ({ records }) => <Amount of={records} /> },
              { title: 'Rate', number: true, cell: ({ rate }) => perSecond(rate) },
            ]}
          />
        )}
      </Loaded>
    </Card>
  </Page>
);

const RecordDialog = ({ record, onClose }: { record: TopicRecord; onClose: () => void }): VNode => (
  <Dialog title={`Partition ${record.partition}, offset ${record.offset}`} wide onClose={onClose}>
    <Facts of={{ Key: record.key, Received: <Time at={record.receivedAt} /> }} />
    {record.error ? <Notice tone="bad">{record.error}</Notice> : <Json value={record.event} />}
  </Dialog>
);

function Records({ topic }: { topic: string }): VNode {
  const { query, setQuery } = useAddress();
  const { zone } = useSession();
  const [opened, open] = useState<TopicRecord>();
  const until = new Date(query.until ?? NaN);
  const local = until.getTime()
    ? new Date(until.getTime() - until.getTimezoneOffset() * 60_000).toISOString().slice(0, 16)
    : '';
  const controls = (
    <>
      <Filter label="Tenant's name" name="of" />
      <Filter label={query.of ? 'Truck, dealer or recipient' : 'Whole key'} name="key" />
      <label class="row muted">
        Until ({zone})
        <input
          type="datetime-local"
          defaultValue={local}
          onChange={({ currentTarget: { value } }) => setQuery({ until: value && new Date(value).toJSON() })}
        />
      </label>
      <label class="row">
        <input
          type="checkbox"
          checked={!!query.live}
          onChange={() => setQuery({ live: query.live ? null : 1 })}
        />{' '}
        Follow
      </label>
    </>
  );
  return (
    <Card actions={controls}>
      <PagedTable<TopicRecord>
        label="Records"
        from={path`/v1/ops/topics/${topic}/records`}
        query={{ tenant: query.of, key: query.key, until: query.until }}
        everyMs={query.live ? LIVE_MS : undefined}
        keyOf={placeOf}
        columns={[
          {
            title: 'Record',
            cell: (record) => (
              <button type="button" class="link" onClick={() => open(record)}>
                {placeOf(record)}
              </button>
            ),
          },
          { title: 'Received', cell: ({ receivedAt }) => <Time at={receivedAt} /> },
          { title: 'Key', minor: true, cell: ({ key }) => <code class="one-line">{key}</code> },
          {
            title: 'Event',
            minor: true,
            fills: true,
            cell: ({ event, error }) => <code class="one-line muted">{error ?? gistOf(event)}</code>,
          },
        ]}
        empty={
          <Empty title="No records here">
            Send some events, or widen the filters. Where there is a next page, it looks further back.
          </Empty>
        }
      />
      {opened && <RecordDialog record={opened} onClose={() => open(undefined)} />}
    </Card>
  );
}

function Topic({ name }: { name: string }): VNode {
  const flow = useFlow().data;
  const topic = flow?.topics.find((each) => each.name === name);
  return (
    <Page
      title={name}
      parent={['Topics', '/topics']}
      about="Newest first, decoded by the schema that each was written with."
    >
      <Stats>
        <Stat label="Rate" value={topic ? perSecond(topic.rate) : '–'} />
        <Stat label="Records kept" value={topic ? count(topic.records) : '–'} />
        <Stat label="Partitions" value={topic?.partitions ?? '–'} />
        <Stat label="Groups" value={flow ? readersOf(flow, name).length : '–'} />
      </Stats>
      <Records topic={name} />
    </Page>
  );
}

export const views: Views = { '/topics': Topics, '/topics/:name': Topic };
