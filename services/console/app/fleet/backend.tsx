import { RefreshCw } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  Action,
  api,
  Badge,
  Card,
  Code,
  Confirm,
  count,
  Dialog,
  duration,
  Empty,
  Facts,
  Loaded,
  Notice,
  Page,
  Stat,
  Stats,
  Time,
  type Tone,
  useLoad,
  useSession,
  type Views,
} from '../kit/index.ts';
import { BACKEND, BackendForm, type Settings } from './backend-form.tsx';

interface Status extends Settings {
  state: 'loading' | 'syncing' | 'idle' | 'failing';
  backlog: number;
  ageSeconds: number;
  sent: number;
  dropped: number;
  batchLimit: number;
  nextSyncAt: string;
  lastConfirmedAt: string | null;
  failingSince: string | null;
  lastError: { at: string; message: string } | null;
}

const STATES: Record<Status['state'], [text: string, tone: Tone]> = {
  loading: ['sending the windows', 'info'],
  syncing: ['syncing', 'info'],
  idle: ['working', 'good'],
  failing: ['failing', 'bad'],
};

const Changes = (): VNode => (
  <>
    <Action run={() => api.post(`${BACKEND}/sync`).then(() => 'What is pending goes now.')}>Sync now</Action>
    <Confirm
      label="Send all again"
      kind="primary"
      title="Send every slot again?"
      run={() => api.post(`${BACKEND}/resend`)}
    >
      The backend gets the whole window of every truck, in new batches.
    </Confirm>
    <Confirm label="Remove" title="Stop the sync?" run={() => api.delete(BACKEND)}>
      What is pending is dropped. A backend that is set later gets the whole windows first.
    </Confirm>
  </>
);

function State({ status }: { status: Status }): VNode {
  const { backlog, dropped, failingSince, lastError, batchSize, batchLimit } = status;
  return (
    <>
      {failingSince && (
        <Notice tone="bad">
          Failing since <Time at={failingSince} />: <q>{lastError?.message}</q>. Slots wait for as long as
          they are in their window.
        </Notice>
      )}
      <Stats>
        <Stat
          label="Pending slots"
          value={count(backlog)}
          note={backlog > 0 && `the oldest for ${duration(status.ageSeconds)}`}
        />
        <Stat
          label="Confirmed"
          value={count(status.sent)}
          note={
            status.lastConfirmedAt && (
              <>
                the latest <Time at={status.lastConfirmedAt} ago />
              </>
            )
          }
        />
        <Stat
          label="Dropped"
          value={count(dropped)}
          tone={dropped > 0 ? 'bad' : undefined}
          note="left their window unsent"
        />
        <Stat
          label="Next sync"
          value={
            Date.parse(status.nextSyncAt) - Date.now() > 5000 ? <Time at={status.nextSyncAt} ago /> : 'now'
          }
          note={`every ${duration(status.intervalSeconds)}`}
        />
      </Stats>
      <Card title="Settings" actions={useSession().mayChange && <Changes />}>
        <Facts
          of={{
            URL: <code>{status.url}</code>,
            Headers: status.headers.join(', ') || 'none',
            'Batch size': `${count(batchSize)} slots${batchLimit < batchSize ? `; ${count(batchLimit)} for now, since it answered 413` : ''}`,
            Timeout: duration(status.timeoutSeconds),
            'Last error': lastError && (
              <>
                {lastError.message} (<Time at={lastError.at} ago />)
              </>
            ),
          }}
        />
      </Card>
    </>
  );
}

function Backend(): VNode {
  const { mayChange } = useSession();
  const [secret, setSecret] = useState<string>();
  const load = useLoad((signal) => api.getIfAny<Status>(BACKEND, signal), [], 3000);
  const [state, tone] = load.data ? STATES[load.data.state] : [];
  return (
    <Page
      title="Backend sync"
      about="Your own backend gets the positions that changed, in bulk, one request at a time."
      badge={state && <Badge tone={tone}>{state}</Badge>}
      actions={
        mayChange && load.data !== undefined && <BackendForm settings={load.data} onSaved={setSecret} />
      }
    >
      <Loaded from={load}>
        {(status) =>
          status ? (
            <State status={status} />
          ) : (
            <Card>
              <Empty title="No backend is set" icon={RefreshCw}>
                {mayChange ? 'Set one up' : 'A manager can set one up'} with its URL. It first gets the
                trucks' windows, and then what changes.
              </Empty>
            </Card>
          )
        }
      </Loaded>
      {secret && (
        <Dialog title="The backend is saved" onClose={() => setSecret(undefined)}>
          <p>It can check each request's signature with this secret, as Standard Webhooks describes.</p>
          <Code>{secret}</Code>
        </Dialog>
      )}
    </Page>
  );
}

export const views: Views = { '/backend': Backend };
