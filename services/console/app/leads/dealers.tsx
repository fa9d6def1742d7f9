import { Store } from 'lucide';
import type { VNode } from 'preact';
import {
  api,
  Card,
  CsvImport,
  Empty,
  Field,
  Filter,
  FormDialog,
  href,
  Page,
  PagedTable,
  path,
  useAddress,
  useGet,
  useSession,
  type Views,
} from '../kit/index.ts';
import { AdView } from './ad-view.tsx';
import { Overview } from './overview.tsx';
import { PeriodPicker } from './period.tsx';

interface Dealer {
  id: string;
  name?: string;
  email?: string;
}

const Details = ({ name, email }: Partial<Dealer>): VNode => (
  <>
    <Field label="Name" name="name" initial={name} />
    <Field
      label="Email address"
      name="email"
      type="email"
      initial={email}
      hint="It gets each lead, and can sign in as this dealer."
    />
  </>
);

const save = (dealer: object): Promise<string> => api.put('/v1/dealers', [dealer]).then(() => 'Saved.');

const Additions = (): VNode => (
  <>
    <CsvImport of="dealers" hint="With the columns id, name and email." />
    <CsvImport of="ads" hint="With the columns id, dealer, title, make, model, year, price and url." />
    <FormDialog label="New dealer" submit="Save" opener="primary" onSubmit={save}>
      <Field
        label="Id"
        name="id"
        required
        hint="As leads and ads name it. A dealer who has this id is changed."
      />
      <Details />
    </FormDialog>
  </>
);

function Dealers(): VNode {
  const { mayChange } = useSession();
  const { search } = useAddress().query;
  return (
    <Page title="Dealers" about="Pick a dealer to see how its ads do." actions={mayChange && <Additions />}>
      <Card>
        <div class="row filters">
          <Filter label="Name, id or email" name="search" />
        </div>
        <PagedTable<Dealer>
          label="Dealers"
          from="/v1/dealers"
          query={{ search }}
          columns={[
            {
              title: 'Dealer',
              cell: ({ id, name }) => <a href={href(path`/dealers/${id}`)}>{name ?? id}</a>,
            },
            { title: 'Id', cell: ({ id }) => <code>{id}</code> },
            { title: 'Email address', minor: true, cell: ({ email }) => email ?? '–' },
            { cell: ({ id }) => <a href={href('/leads', { dealer: id })}>Leads</a> },
          ]}
          empty={
            <Empty title={search ? 'No dealer matches' : 'No dealers yet'} icon={Store}>
              {search
                ? 'Search by the start of an id, an email address or a word of the name.'
                : 'A manager can import them from a CSV file, or add one.'}
            </Empty>
          }
        />
      </Card>
    </Page>
  );
}

/** A dealer can have ads and leads without being listed. */
function useDealer(id: string): Dealer | undefined {
  const { data, error } = useGet<Dealer>(path`/v1/dealers/${id}`);
  return error && 'status' in error && error.status === 404 ? { id } : data;
}

function OneDealer({ id }: { id: string }): VNode {
  const { mayChange } = useSession();
  const dealer = useDealer(id);
  return (
    <Page
      title={dealer?.name ?? id}
      about={[id, dealer?.email].filter(Boolean).join(' · ')}
      parent={['Dealers', '/dealers']}
      actions={
        <>
          <PeriodPicker />
          <a class="button" href={href('/leads', { dealer: id })}>
            Its leads
          </a>
          {mayChange && dealer && (
            <FormDialog
              label="Edit"
              title="Edit the dealer"
              submit="Save"
              onSubmit={(values) => save({ id, name: null, email: null, ...values })}
            >
              <Details {...dealer} />
            </FormDialog>
          )}
        </>
      }
    >
      <Overview dealer={id} />
    </Page>
  );
}

const OneAd = ({ id, ad }: { id: string; ad: string }): VNode => (
  <AdView dealer={id} ad={ad} parent={[useDealer(id)?.name ?? id, path`/dealers/${id}`]} />
);

export const views: Views = { '/dealers': Dealers, '/dealers/:id': OneDealer, '/dealers/:id/ads/:ad': OneAd };
