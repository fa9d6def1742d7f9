import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  api,
  Card,
  Empty,
  Field,
  FormDialog,
  href,
  Page,
  PagedTable,
  type Tenant,
  useSession,
  type Views,
  ZONES,
} from '../kit/index.ts';
import { NewKey } from './new-key.tsx';

const Details = ({ email, timezone }: Pick<Tenant, 'email' | 'timezone'>): VNode => (
  <>
    <Field
      label="Email address"
      name="email"
      type="email"
      initial={email}
      hint="Notices about failing partners and backends go here."
    />
    <Field
      label="Time zone"
      name="timezone"
      options={[...new Set([...ZONES, timezone])]}
      initial={timezone}
    />
  </>
);

const Edit = ({ tenant }: { tenant: Tenant }): VNode => (
  <FormDialog
    label="Edit"
    title={`Edit ${tenant.name}`}
    submit="Save"
    opener="quiet"
    onSubmit={(values) =>
      api.patch('/v1/tenant', values, { query: { tenant: tenant.id } }).then(() => 'Saved.')
    }
  >
    <Details {...tenant} />
  </FormDialog>
);

function Tenants(): VNode {
  const { zone } = useSession();
  const [key, setKey] = useState<string>();
  async function create(values: object, idempotencyKey: string): Promise<void> {
    setKey((await api.post<{ key: string }>('/v1/tenants', values, { idempotencyKey })).key);
  }
  return (
    <Page
      title="Tenants"
      about="The companies on this instance. Each sees only its own data."
      actions={
        <FormDialog label="New tenant" submit="Create" opener="primary" onSubmit={create}>
          <Field label="Name" name="name" required />
          <Details timezone={zone} />
        </FormDialog>
      }
    >
      <Card>
        <PagedTable<Tenant>
          label="Tenants"
          from="/v1/tenants"
          columns={[
            { title: 'Name', cell: ({ name }) => <a href={href('/keys', { tenant: name })}>{name}</a> },
            { title: 'Id', minor: true, cell: ({ id }) => <code>{id}</code> },
            { title: 'Email address', minor: true, cell: ({ email }) => email ?? '–' },
            { title: 'Time zone', cell: ({ timezone }) => timezone },
            { cell: (tenant) => <Edit tenant={tenant} /> },
          ]}
          empty={<Empty title="No tenants yet">Press New tenant to create one, with its first key.</Empty>}
        />
      </Card>
      {key && <NewKey secret={key} onClose={() => setKey(undefined)} />}
    </Page>
  );
}

export const views: Views = { '/tenants': Tenants };
