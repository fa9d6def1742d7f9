import type { VNode } from 'preact';
import {
  Badge,
  Card,
  Empty,
  href,
  Json,
  Loaded,
  Notice,
  Page,
  PagedTable,
  type PageOf,
  path,
  Table,
  Tabs,
  useGet,
  type Views,
} from '../kit/index.ts';
import { type AvroField, fieldsOf, parseSchema } from './avro-fields.ts';

interface Version {
  subject: string;
  version: number;
  id: number;
  schema: string;
}

const Schemas = (): VNode => (
  <Page title="Schemas" about="What each topic's events look like, in Avro.">
    <Card>
      <PagedTable<Version>
        label="Subjects"
        from="/v1/ops/schemas"
        keyOf={({ subject }) => subject}
        columns={[
          {
            title: 'Subject',
            cell: ({ subject }) => <a href={href(path`/schemas/${subject}`)}>{subject}</a>,
          },
          { title: 'Record', minor: true, cell: ({ schema }) => parseSchema(schema).name },
          {
            title: 'About',
            minor: true,
            cell: ({ schema }) => <span class="muted">{parseSchema(schema).doc}</span>,
          },
          { title: 'Version', number: true, cell: ({ version }) => version },
        ]}
        empty={<Empty title="No schemas yet">Declaring a topic registers its schema.</Empty>}
      />
    </Card>
  </Page>
);

function Fields({ shown, earlier }: { shown: Version; earlier?: Version }): VNode {
  const schema = parseSchema(shown.schema);
  const fields = fieldsOf(schema);
  const before = earlier ? fieldsOf(parseSchema(earlier.schema)) : fields;
  const removed = before.filter(({ name }) => !fields.some((each) => each.name === name));
  function change(field: AvroField): VNode | false {
    const was = before.find(({ name }) => name === field.name);
    if (removed.includes(field)) return <Badge tone="bad">Removed</Badge>;
    if (!was) return <Badge tone="good">New</Badge>;
    return was.type !== field.type && <Badge tone="warn">Was {was.type}</Badge>;
  }
  return (
    <>
      <Card title={schema.name ?? 'Fields'} about={schema.doc} actions={<Badge>Schema id {shown.id}</Badge>}>
        <Table
          label="Fields"
          rows={[...fields, ...removed]}
          columns={[
            {
              title: 'Field',
              cell: (field) => (
                <>
                  <code>{field.name}</code> {change(field)}
                </>
              ),
            },
            { title: 'Type', cell: ({ type }) => type },
            { title: 'Default', minor: true, cell: (field) => <code>{JSON.stringify(field.default)}</code> },
            { title: 'About', minor: true, cell: ({ doc }) => <span class="muted">{doc}</span> },
          ]}
        />
      </Card>
      <Card title="As registered">
        <Json value={schema} />
      </Card>
    </>
  );
}

const Subject = ({ subject, version }: { subject: string; version?: string }): VNode => (
  <Page title={subject} parent={['Schemas', '/schemas']}>
    <Loaded from={useGet<PageOf<Version>>(path`/v1/ops/schemas/${subject}`)}>
      {({ items }) => {
        const index = version ? items.findIndex((each) => String(each.version) === version) : 0;
        const addressOf = (each: Version): string =>
          each === items[0] && each.version !== Number(version)
            ? path`/schemas/${subject}`
            : path`/schemas/${subject}/${each.version}`;
        return (
          <>
            <Tabs tabs={items.map((each) => [`Version ${each.version}`, addressOf(each)])} />
            {items[index] ? (
              <Fields shown={items[index]} earlier={items[index + 1]} />
            ) : (
              <Notice tone="bad">There is no version {version}.</Notice>
            )}
          </>
        );
      }}
    </Loaded>
  </Page>
);

export const views: Views = { '/schemas': Schemas, '/schemas/:subject/:version?': Subject };
