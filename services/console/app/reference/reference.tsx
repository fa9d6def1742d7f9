import './reference.css';
import { SearchX } from 'lucide';
import type { VNode } from 'preact';
import {
  Card,
  Empty,
  Filter,
  href,
  Loaded,
  Page,
  path,
  useAddress,
  useGet,
  type Views,
} from '../kit/index.ts';
import { type Operation, OperationRow } from './operation.tsx';

interface Document {
  paths: Record<string, Record<string, Operation>>;
}

function Operations({ document, tag }: { document: Document; tag?: string }): VNode {
  const words = useAddress().query.q?.toLowerCase() ?? '';
  const all = Object.entries(document.paths).flatMap(([route, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      route,
      method: method.toUpperCase(),
    })),
  );
  const tags = [...new Set(all.flatMap((each) => each.tags))].sort();
  const shown = all.filter(
    ({ method, route, summary, tags }) =>
      (!tag || tags.includes(tag)) && `${method} ${route} ${summary}`.toLowerCase().includes(words),
  );
  const link = (title: string, each?: string): VNode => (
    <a
      key={title}
      href={href(each ? path`/reference/${each}` : '/reference', { q: words })}
      aria-current={each === tag ? 'page' : undefined}
    >
      {title}
    </a>
  );
  return (
    <>
      <nav class="chips" aria-label="Parts of the API">
        {link('all')}
        {tags.map((each) => link(each, each))}
      </nav>
      <Card>
        {shown.length === 0 ? (
          <Empty title="No route matches" icon={SearchX}>
            Try fewer words, or look in all parts.
          </Empty>
        ) : (
          <div class="flush">
            {shown.map((operation) => (
              <OperationRow key={operation.method + operation.route} operation={operation} />
            ))}
          </div>
        )}
      </Card>
    </>
  );
}

const Reference = ({ tag }: { tag?: string }): VNode => (
  <Page
    title="API reference"
    about="JSON in and out. Errors are problem documents, and lists are { items, next }."
    actions={
      <>
        <Filter label="Find a route" name="q" />
        <a class="button" href="/openapi.json">
          openapi.json
        </a>
      </>
    }
  >
    <Loaded from={useGet<Document>('/openapi.json')}>
      {(document) => <Operations document={document} tag={tag} />}
    </Loaded>
  </Page>
);

export const views: Views = { '/reference/:tag?': Reference };
