import type { VNode } from 'preact';
import { ApiError, Card, count, href, type Imported, Notice, Stat, Stats, Table } from '../kit/index.ts';

export const LABELS: Record<string, string> = {
  timezone: 'Time zone',
  dateOrder: 'Order of dates',
  columns: 'Columns',
  truck: 'Truck',
  speedUnit: 'Unit of speed',
  format: 'Format',
};

/** The API speaks of its parameters. Below a field, an example of its own needs no name. */
const inWords = (text: string, own?: string): string =>
  text
    .replace(/^The upload line/, 'Line')
    .replaceAll(new RegExp(`(as in|with|or) the parameter ${own} `, 'g'), '$1 ')
    .replace(/the parameter (\w+)/g, (whole, name: string) =>
      LABELS[name] ? `the field “${LABELS[name]}”` : whole,
    );

export function forFields({ status, message, errors }: ApiError): ApiError {
  const marks = errors.map(({ field, message }, index) => ({
    field: field === 'name' ? 'file' : field,
    message: index === 0 ? inWords(message, field) : 'Or settle it here.',
  }));
  return new ApiError(status, inWords(message), marks);
}

export const Result = ({ rows, accepted, rejected, rejections, notes }: Imported): VNode => (
  <>
    <Stats>
      <Stat label="Rows read" value={count(rows)} />
      <Stat
        label="Accepted"
        value={count(accepted)}
        tone="good"
        note={<a href={href('/trucks')}>See the trucks</a>}
      />
      <Stat label="Rejected" value={count(rejected)} tone={rejected > 0 ? 'bad' : undefined} />
    </Stats>
    {notes.map((note) => (
      <Notice key={note}>{inWords(note)}</Notice>
    ))}
    {rejected > 0 && (
      <Card
        title="Rejected rows"
        about={rejected > rejections.length && `The first ${count(rejections.length)}.`}
      >
        <Table
          label="Rejected rows"
          rows={rejections}
          columns={[
            { title: 'Line', cell: ({ line }) => count(line) },
            { title: 'Reason', cell: ({ reason }) => inWords(reason) },
          ]}
        />
      </Card>
    )}
  </>
);
