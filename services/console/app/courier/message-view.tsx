import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import {
  api,
  Badge,
  Card,
  Confirm,
  Empty,
  Facts,
  Filter,
  FormDialog,
  href,
  Loaded,
  Page,
  PagedTable,
  path,
  plural,
  Time,
  useAddress,
  useGet,
  useSession,
} from '../kit/index.ts';
import { Letter } from './letter.tsx';
import {
  audienceOf,
  byChannel,
  type Channel,
  CHANNELS,
  type Message,
  type Outcome,
  OUTCOMES,
  TONES,
} from './message.ts';
import { Progress } from './progress.tsx';

interface Result {
  recipient: string;
  channel: Channel;
  state: Outcome;
  answer: string;
  at: string;
}

const STATE_TONES = { scheduled: 'warn', sending: 'info', done: 'good', cancelled: 'plain' } as const;
const LIVE_MS = 1000;
// An SMS provider may still report a failure once all is sent.
const AT_REST_MS = 15_000;

function Controls({ id, state, channels, expiresAt }: Message): VNode {
  const at = path`/v1/messages/${id}`;
  const missed = byChannel(channels).reduce((sum, [, { failed, skipped }]) => sum + failed + skipped, 0);
  const hasExpired = expiresAt !== undefined && Date.parse(expiresAt) <= Date.now();
  const resend = (_values: unknown, idempotencyKey: string): Promise<string> =>
    api
      .post(`${at}/resend`, undefined, { idempotencyKey })
      .then(() => 'It is going again to those who were missed.');
  return (
    <>
      {missed > 0 && state !== 'cancelled' && !hasExpired && (
        <FormDialog
          label="Send again to the missed"
          title={`Try ${plural(missed, 'delivery', 'deliveries')} again?`}
          submit="Send again"
          onSubmit={resend}
        >
          <p>
            Only those that failed or were skipped are tried, with the recipients’ present addresses. Opt-outs
            still hold.
          </p>
        </FormDialog>
      )}
      {(state === 'scheduled' || state === 'sending') && (
        <Confirm label="Cancel the message" title="Cancel this message?" run={() => api.post(`${at}/cancel`)}>
          What has not gone yet is stopped for good. What has gone cannot be called back.
        </Confirm>
      )}
    </>
  );
}

function Results({ id, to, channels, state: stage }: Message): VNode {
  const { channel, state, recipient } = useAddress().query;
  const used = Object.fromEntries(byChannel(channels).map(([each]) => [each, CHANNELS[each]]));
  return (
    <Card title="Outcomes">
      <div class="row filters">
        <Filter label="Recipient’s id" name="recipient" />
        <Filter label="Channel" name="channel" options={{ '': 'Any channel', ...used }} />
        <Filter
          label="Outcome"
          name="state"
          options={{ '': 'Any outcome', sent: 'Sent', failed: 'Failed', skipped: 'Skipped' }}
        />
      </div>
      <PagedTable<Result>
        label="Outcomes"
        from={path`/v1/messages/${id}/outcomes`}
        query={{ channel, state, recipient }}
        limit={10}
        everyMs={stage === 'sending' ? 3 * LIVE_MS : AT_REST_MS}
        keyOf={({ channel, recipient }) => `${channel}/${recipient}`}
        columns={[
          {
            title: 'Recipient',
            cell: ({ recipient }) =>
              to.email ? recipient : <a href={href(path`/recipients/${recipient}`)}>{recipient}</a>,
          },
          {
            title: 'Outcome',
            cell: ({ channel, state }) => (
              <Badge tone={TONES[state]}>
                {CHANNELS[channel]} {OUTCOMES[state].toLowerCase()}
              </Badge>
            ),
          },
          { title: 'Answer', cell: ({ answer }) => <span class="muted">{answer}</span> },
          { title: 'When', minor: true, cell: ({ at }) => <Time at={at} /> },
        ]}
        empty={
          <Empty title="No outcomes">
            {(channel ?? state ?? recipient)
              ? 'None matches these filters.'
              : 'Each delivery shows here when it has ended.'}
          </Empty>
        }
      />
    </Card>
  );
}

export function MessageView({ id }: { id: string }): VNode {
  const { mayChange } = useSession();
  const [everyMs, setEveryMs] = useState(LIVE_MS);
  const load = useGet<Message>(path`/v1/messages/${id}`, {}, everyMs);
  const { data } = load;
  useEffect(() => data && setEveryMs(data.state === 'sending' ? LIVE_MS : AT_REST_MS), [data?.state]);
  return (
    <Page
      title={data?.subject ?? 'Message'}
      parent={['Messages', '/messages']}
      badge={<span role="status">{data && <Badge tone={STATE_TONES[data.state]}>{data.state}</Badge>}</span>}
      actions={mayChange && data && <Controls {...data} />}
    >
      <Loaded from={load}>
        {(message) => (
          <>
            <Progress {...message} />
            <Results {...message} />
            <div class="columns">
              <Card title="Text">
                <Letter text={message.text} html={message.html} />
              </Card>
              <Card title="Details">
                <Facts
                  of={{
                    To: audienceOf(message),
                    Accepted: <Time at={message.createdAt} />,
                    'Send at': message.sendAt && <Time at={message.sendAt} />,
                    Expires: message.expiresAt && <Time at={message.expiresAt} />,
                    Cancelled: message.cancelledAt && <Time at={message.cancelledAt} />,
                    Id: <code>{message.id}</code>,
                  }}
                />
              </Card>
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
