import { KeyRound } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  api,
  Badge,
  Card,
  Confirm,
  Empty,
  Field,
  FormDialog,
  Page,
  PagedTable,
  path,
  Time,
  useSession,
  type Views,
} from '../kit/index.ts';
import { NewKey } from './new-key.tsx';
import { useReach } from './reach.tsx';

interface Key {
  id: string;
  name: string;
  scope: string;
  tenant?: string;
  truck?: string;
  dealer?: string;
  createdAt: string;
  revokedAt?: string;
}

const SCOPES = {
  send: 'send: only sends events',
  read: 'read: only reads',
  tenant: 'tenant: does everything for the tenant',
};

function Grant(): VNode {
  const [scope, setScope] = useState('send');
  const options =
    useSession().role === 'operator' ? { ...SCOPES, admin: 'admin: runs the whole instance' } : SCOPES;
  return (
    <>
      <Field label="Name" name="name" hint="What or who will use it." required />
      <Field
        label="Scope"
        name="scope"
        options={options}
        onChange={({ target }: Event) => setScope((target as HTMLSelectElement).value)}
      />
      {scope === 'send' && (
        <Field label="Truck" name="truck" hint="Optional: the one truck that it may send for." />
      )}
      {scope === 'read' && (
        <Field label="Dealer" name="dealer" hint="Optional: the one dealer whose data it may read." />
      )}
    </>
  );
}

const Revoke = ({ id, name }: Key): VNode => (
  <Confirm
    label="Revoke"
    title={`Revoke ${name}?`}
    opener="quiet"
    run={() => api.delete(path`/v1/keys/${id}`).then(() => 'Revoked.')}
  >
    Whatever uses this key is refused from now on, and whoever signed in with it is signed out.
  </Confirm>
);

function Keys(): VNode {
  const reach = useReach();
  const [secret, setSecret] = useState<string>();
  async function create(values: { scope: string }, idempotencyKey: string): Promise<void> {
    const query = values.scope === 'admin' ? { tenant: null } : {};
    setSecret((await api.post<{ key: string }>('/v1/keys', values, { query, idempotencyKey })).key);
  }
  return (
    <Page
      title="Keys"
      about="Programs and phones call the API with a key."
      actions={
        <>
          {reach.filter}
          <FormDialog label="New key" submit="Create" opener="primary" onSubmit={create}>
            <Grant />
          </FormDialog>
        </>
      }
    >
      <Card>
        <PagedTable<Key>
          label="Keys"
          from="/v1/keys"
          query={reach.query}
          columns={[
            { title: 'Name', cell: ({ name }) => <strong>{name}</strong> },
            {
              title: 'Scope',
              cell: ({ scope }) => <Badge tone={scope === 'admin' ? 'warn' : 'info'}>{scope}</Badge>,
            },
            { title: 'Limited to', minor: true, cell: ({ truck, dealer }) => truck ?? dealer ?? '–' },
            ...reach.columns,
            { title: 'Created', minor: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
            { cell: (key) => (key.revokedAt ? <Badge>Revoked</Badge> : <Revoke {...key} />) },
          ]}
          empty={
            <Empty title="No keys yet" icon={KeyRound}>
              Press New key to make one.
            </Empty>
          }
        />
      </Card>
      {secret && <NewKey secret={secret} onClose={() => setSecret(undefined)} />}
    </Page>
  );
}

export const views: Views = { '/keys': Keys };
