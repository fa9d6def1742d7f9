import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Badge, Code, Table, type Tone } from '../kit/index.ts';
import { fieldsOf, type Shape, type ShapeField, typeOf } from './shapes.ts';

type Content = Record<string, { schema?: Shape }>;

export interface Operation {
  method: string;
  route: string;
  summary: string;
  tags: string[];
  'x-access': string;
  parameters: { name: string; in: string; required?: boolean; description?: string; schema: Shape }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

const TONES: Record<string, Tone> = { GET: 'info', POST: 'good', DELETE: 'bad' };
const ACCESS: Record<string, string> = {
  public: 'It needs no key.',
  any: 'It takes any key.',
  send: 'It takes a send, tenant or admin key.',
  read: 'It takes a read, tenant or admin key.',
  admin: 'It takes an admin key.',
};

const Fields = ({ label, fields }: { label: string; fields: ShapeField[] }): VNode => (
  <Table
    label={label}
    rows={fields}
    columns={[
      {
        title: 'Name',
        cell: ({ name, required }) => (
          <>
            <code>{name}</code> {required && <Badge>required</Badge>}
          </>
        ),
      },
      { title: 'Type', cell: ({ shape }) => typeOf(shape) },
      {
        title: 'About',
        cell: ({ shape }) => (
          <span class="muted">
            {shape.description} {shape.default !== undefined && `Default: ${JSON.stringify(shape.default)}`}
          </span>
        ),
      },
    ]}
  />
);

function Body({ title, content = {} }: { title: string; content?: Content }): VNode {
  const shape = content['application/json']?.schema;
  return (
    <>
      <h3>
        {title} <span class="muted">{shape ? `JSON ${typeOf(shape)}` : Object.keys(content).join(', ')}</span>
      </h3>
      {shape && <Fields label={title} fields={fieldsOf(shape)} />}
    </>
  );
}

function Details({ operation }: { operation: Operation }): VNode {
  const { method, route, parameters, requestBody, responses, 'x-access': access } = operation;
  const command = [
    'curl',
    method !== 'GET' && `-X ${method}`,
    access !== 'public' && '-H "Authorization: Bearer $MILEPOST_KEY"',
    requestBody && (requestBody.content['application/json'] ? '-d @body.json' : '--data-binary @FILE'),
    `"${location.origin}${route.replace(/\{(\w+)\}/g, (_all, name: string) => `$${name.toUpperCase()}`)}"`,
  ];
  const asked = parameters.map(({ name, in: place, required = false, description, schema }) => ({
    name,
    required,
    shape: { ...schema, description: `In the ${place}. ${description ?? schema.description ?? ''}` },
  }));
  return (
    <div class="stack">
      <p>{ACCESS[access] ?? 'It takes a tenant or admin key.'}</p>
      <Code>{command.filter(Boolean).join(' ')}</Code>
      {asked.length > 0 && <h3>Parameters</h3>}
      <Fields label="Parameters" fields={asked} />
      {requestBody && <Body title="Body" content={requestBody.content} />}
      {Object.entries(responses).map(
        ([status, { content }]) =>
          status !== 'default' && <Body title={`Answer ${status}`} content={content} />,
      )}
    </div>
  );
}

export function OperationRow({ operation }: { operation: Operation }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <details class="operation" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Badge tone={TONES[operation.method] ?? 'warn'}>{operation.method}</Badge>
        <code>{operation.route}</code>
        <span class="muted">{operation.summary}</span>
      </summary>
      {open && <Details operation={operation} />}
    </details>
  );
}
