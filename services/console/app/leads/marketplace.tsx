import { Store } from 'lucide';
import type { VNode } from 'preact';
import {
  api,
  Card,
  Confirm,
  duration,
  Empty,
  Facts,
  Field,
  FormDialog,
  Loaded,
  Notice,
  Time,
  useLoad,
  useSession,
} from '../kit/index.ts';

interface Account {
  apiUrl: string;
  tokenUrl: string;
  clientId: string;
  scope?: string;
  requestsPerSecond: number;
  patienceSeconds: number;
  mapping: object;
  lastFailure?: { at: string; reason: string };
}

const AT = '/v1/marketplace';

const Edit = (account: Partial<Account>): VNode => (
  <FormDialog
    label={account.apiUrl ? 'Edit' : 'Connect'}
    title="The marketplace’s API"
    submit="Save"
    opener={account.apiUrl ? undefined : 'primary'}
    onSubmit={(values) => api.put(AT, { mapping: account.mapping, ...values }).then(() => 'Saved.')}
  >
    <Field label="API URL" name="apiUrl" type="url" initial={account.apiUrl} required />
    <Field label="Token URL" name="tokenUrl" type="url" initial={account.tokenUrl} required />
    <Field label="Client id" name="clientId" initial={account.clientId} required />
    <Field label="Client secret" name="clientSecret" type="password" autocomplete="new-password" required />
    <Field
      label="Refresh token"
      name="refreshToken"
      autocomplete="off"
      hint="A stored one is not kept. Without one, the client credentials grant is used."
    />
    <Field label="Scope" name="scope" initial={account.scope} />
    <Field
      label="Requests a second"
      name="requestsPerSecond"
      type="number"
      step="any"
      initial={account.requestsPerSecond}
      placeholder="50"
    />
    <Field
      label="Seconds that a lead waits for its ad"
      name="patienceSeconds"
      type="number"
      initial={account.patienceSeconds}
      placeholder="300"
    />
  </FormDialog>
);

const Settings = ({ lastFailure, ...account }: Account): VNode => (
  <>
    {lastFailure && (
      <Notice tone="warn">
        It last failed <Time at={lastFailure.at} ago />: {lastFailure.reason}
      </Notice>
    )}
    <Facts
      of={{
        API: <code>{account.apiUrl}</code>,
        Tokens: <code>{account.tokenUrl}</code>,
        'Client id': account.clientId,
        Scope: account.scope,
        Rate: `Up to ${account.requestsPerSecond} requests a second`,
        Patience: `A lead waits ${duration(account.patienceSeconds)} for its ad`,
      }}
    />
  </>
);

export function Marketplace(): VNode {
  const { mayChange } = useSession();
  const account = useLoad((signal) => api.getIfAny<Account>(AT, signal), []);
  const { data } = account;
  const actions = (
    <>
      <Edit {...data} />
      {data && (
        <Confirm label="Disconnect" title="Disconnect the marketplace?" run={() => api.delete(AT)}>
          Views are no longer polled, and leads get their ads from those that are stored.
        </Confirm>
      )}
    </>
  );
  return (
    <Card
      title="Marketplace API"
      about="It gives each lead its ad, and is polled for views."
      actions={mayChange && data !== undefined && actions}
    >
      <Loaded from={account}>
        {(loaded) =>
          loaded ? (
            <Settings {...loaded} />
          ) : (
            <Empty title="Not connected" icon={Store}>
              A manager connects it with its OAuth2 credentials. Until then, leads get their ads from those
              that were imported.
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}
