import { RadioTower } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import {
  api,
  Card,
  Code,
  Confirm,
  Empty,
  Facts,
  Field,
  FormDialog,
  href,
  Loaded,
  Page,
  PagedTable,
  path,
  Tabs,
  Time,
  useAddress,
  useGet,
  useSession,
  type Views,
} from '../kit/index.ts';
import { Marketplace } from './marketplace.tsx';
import { Overlap, useNewSecret } from './secrets.tsx';

interface Source {
  id: string;
  url: string;
  name: string;
  form: keyof typeof FORMS;
  mapping: Record<string, string | string[]>;
  createdAt: string;
  secret?: string;
}

const FORMS = {
  default: 'X-Signature',
  marktplaats: 'Marktplaats',
  'standard-webhooks': 'Standard Webhooks',
};

const Secret = (): VNode => (
  <Field label="Secret" name="secret" autocomplete="off" hint="Leave it empty to have one made." />
);

const Frame = ({
  actions,
  children,
}: {
  actions?: ComponentChildren;
  children: ComponentChildren;
}): VNode => (
  <Page title="Sources" about="Who posts leads, and where their ads are looked up." actions={actions}>
    <Tabs
      tabs={[
        ['Lead sources', '/sources'],
        ['Marketplace API', '/sources/marketplace'],
      ]}
    />
    {children}
  </Page>
);

function Sources(): VNode {
  const { mayChange } = useSession();
  const [secret, showSecret] = useNewSecret();
  const create = (values: object, idempotencyKey: string): Promise<void> =>
    api.post<Source>('/v1/lead-sources', values, { idempotencyKey }).then(showSecret);
  const adding = (
    <FormDialog label="New source" submit="Create" opener="primary" onSubmit={create}>
      <Field label="Name" name="name" required />
      <Field label="Signature" name="form" options={FORMS} />
      <Secret />
    </FormDialog>
  );
  return (
    <Frame actions={mayChange && adding}>
      <Card>
        <PagedTable<Source>
          label="Sources"
          from="/v1/lead-sources"
          columns={[
            { title: 'Source', cell: ({ id, name }) => <a href={href(path`/sources/${id}`)}>{name}</a> },
            { title: 'Signature', cell: ({ form }) => FORMS[form] },
            { title: 'Posts to', minor: true, cell: ({ url }) => <code class="one-line">{url}</code> },
            { title: 'Added', cell: ({ createdAt }) => <Time at={createdAt} ago /> },
          ]}
          empty={
            <Empty title="No sources yet" icon={RadioTower}>
              A manager adds one, and gives its address and secret to the marketplace.
            </Empty>
          }
        />
      </Card>
      {secret}
    </Frame>
  );
}

function Changes({ id, name, mapping }: Source): VNode {
  const { go } = useAddress();
  const [secret, showSecret] = useNewSecret();
  const at = path`/v1/lead-sources/${id}`;
  const rotate = (values: { overlapSeconds: string }, idempotencyKey: string): Promise<string> =>
    api
      .post<Source>(
        `${at}/rotate`,
        { ...values, overlapSeconds: Number(values.overlapSeconds) },
        { idempotencyKey },
      )
      .then(showSecret)
      .then(() => 'The secret is changed.');
  return (
    <>
      <FormDialog
        label="Edit"
        title="Edit the source"
        submit="Save"
        onSubmit={(values) => api.patch(at, values).then(() => 'Saved.')}
      >
        <Field label="Name" name="name" initial={name} required />
        {Object.entries(mapping).map(([field, paths]) => (
          <Field
            key={field}
            label={`Paths to ${field}`}
            name={`mapping.${field}`}
            initial={[paths].flat()}
            list
            required
          />
        ))}
      </FormDialog>
      <FormDialog label="Change the secret" onSubmit={rotate}>
        <Secret />
        <Overlap />
      </FormDialog>
      <Confirm label="Remove" title={`Remove ${name}?`} run={() => api.delete(at).then(() => go('/sources'))}>
        Its address takes no more leads. Those that it has sent stay.
      </Confirm>
      {secret}
    </>
  );
}

function OneSource({ id }: { id: string }): VNode {
  const { mayChange } = useSession();
  const source = useGet<Source>(path`/v1/lead-sources/${id}`);
  const { data } = source;
  return (
    <Page
      title={data?.name ?? 'Source'}
      parent={['Sources', '/sources']}
      actions={mayChange && data && <Changes {...data} />}
    >
      <Loaded from={source}>
        {({ url, form, mapping, createdAt }) => (
          <div class="columns">
            <Card title="Address" about="It posts each signed lead here.">
              <Code>{url}</Code>
              <Facts of={{ Signature: FORMS[form], Added: <Time at={createdAt} /> }} />
            </Card>
            <Card
              title="Mapping"
              about="Where each field is in its body. The first path with a value counts."
            >
              <Facts
                of={Object.fromEntries(
                  Object.entries(mapping).map(([field, paths]) => [
                    field,
                    <code>{[paths].flat().join(', ')}</code>,
                  ]),
                )}
              />
            </Card>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

export const views: Views = {
  '/sources': Sources,
  '/sources/marketplace': () => (
    <Frame>
      <Marketplace />
    </Frame>
  ),
  '/sources/:id': OneSource,
};
