import { Contact } from 'lucide';
import type { VNode } from 'preact';
import {
  Badge,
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
  useSession,
  type Views,
} from '../kit/index.ts';
import { type Recipient, RecipientFields, saveRecipient } from './recipient-form.tsx';
import { RecipientView } from './recipient-view.tsx';

const SHOWN_TAGS = 4;

const Additions = ({ tag }: { tag?: string }): VNode => (
  <>
    {tag && (
      <a class="button" href={href('/messages/new', { tag })}>
        Write to this tag
      </a>
    )}
    <CsvImport
      of="recipients"
      hint="With columns such as id, name, email, phone and tags. Others become fields for templates."
    >
      <Field label="Country" name="country" hint="Such as NL, for phone numbers without a country code." />
    </CsvImport>
    <FormDialog label="New recipient" submit="Save" opener="primary" onSubmit={saveRecipient}>
      <Field label="Id" name="id" required hint="A recipient who has this id is changed." />
      <RecipientFields />
    </FormDialog>
  </>
);

const Tags = ({ tags }: Recipient): VNode => (
  <div class="row">
    {tags.slice(0, SHOWN_TAGS).map((tag) => (
      <Badge key={tag}>{tag}</Badge>
    ))}
    {tags.length > SHOWN_TAGS && <small class="muted">+{tags.length - SHOWN_TAGS}</small>}
  </div>
);

function Recipients(): VNode {
  const { mayChange } = useSession();
  const { search, tag } = useAddress().query;
  const isFiltered = search ?? tag;
  return (
    <Page
      title="Recipients"
      about="The people whom messages go to."
      actions={mayChange && <Additions tag={tag} />}
    >
      <Card>
        <div class="row filters">
          <Filter label="Name, id or email" name="search" />
          <Filter label="Tag" name="tag" />
        </div>
        <PagedTable<Recipient>
          label="Recipients"
          from="/v1/recipients"
          query={{ search, tag }}
          columns={[
            {
              title: 'Recipient',
              cell: ({ id, name }) => <a href={href(path`/recipients/${id}`)}>{name ?? id}</a>,
            },
            { title: 'Id', minor: true, cell: ({ id }) => <code>{id}</code> },
            { title: 'Email address', minor: true, cell: ({ email }) => email ?? '–' },
            { title: 'Phone', minor: true, cell: ({ phone }) => phone ?? '–' },
            { title: 'Tags', cell: (recipient) => <Tags {...recipient} /> },
          ]}
          empty={
            <Empty title={isFiltered ? 'No recipient matches' : 'No recipients yet'} icon={Contact}>
              {isFiltered
                ? 'Search by the start of an id, name or email address, or by a whole tag.'
                : 'A manager can import them from a CSV file, or add one.'}
            </Empty>
          }
        />
      </Card>
    </Page>
  );
}

export const views: Views = { '/recipients': Recipients, '/recipients/:id': RecipientView };
