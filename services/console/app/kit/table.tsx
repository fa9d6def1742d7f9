import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PageOf, Query } from './api.ts';
import { useGet } from './load.ts';
import { Loaded } from './states.tsx';

export interface Column<Row> {
  /** Without one, it is a column of buttons. */
  title?: string;
  cell: (row: Row) => ComponentChildren;
  number?: boolean;
  /** Left out at phone width. */
  minor?: boolean;
  /** Takes the width that is left, and cuts a child of class `one-line` to it. */
  fills?: boolean;
}

interface TableProps<Row> {
  /** Its name for screen readers. */
  label: string;
  columns: Column<Row>[];
  /** By default the row's `id`, or else its place. */
  keyOf?: (row: Row) => string;
  /** An `Empty` that says how to fill it. */
  empty?: ComponentChildren;
}

const classOf = ({ title, number, minor, fills }: Column<never>): string =>
  [!title && 'buttons', number && 'number', minor && 'minor', fills && 'fills'].filter(Boolean).join(' ');

export function Table<Row>({ label, columns, rows, keyOf, empty }: TableProps<Row> & { rows: Row[] }): VNode {
  if (rows.length === 0) return <>{empty}</>;
  return (
    <div class="table flush" role="group" aria-label={label} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col" class={classOf(column)}>
                {column.title ?? <span class="unseen">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf?.(row) ?? (row as { id?: string }).id ?? index}>
              {columns.map((column) => (
                <td class={classOf(column)}>{column.cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface PagedProps<Row> extends TableProps<Row> {
  /** A route that answers `{ items, next }`. */
  from: string;
  query?: Query;
  limit?: number;
  everyMs?: number;
}

export function PagedTable<Row>({ from, query, limit = 25, everyMs, ...table }: PagedProps<Row>): VNode {
  const list = JSON.stringify([from, query]);
  const [trail, setTrail] = useState({ list, cursors: [] as string[] });
  const cursors = trail.list === list ? trail.cursors : [];
  const page = useGet<PageOf<Row>>(from, { ...query, limit, cursor: cursors.at(-1) }, everyMs);
  const next = page.data?.next;
  // Not `disabled`, which would drop the keyboard's focus at each turn of the page.
  const turn = (label: string, to?: string[] | false): VNode => (
    <button type="button" aria-disabled={!to} onClick={() => to && setTrail({ list, cursors: to })}>
      {label}
    </button>
  );
  return (
    <>
      <Loaded from={page}>{({ items }) => <Table {...table} rows={items} />}</Loaded>
      {(next ?? cursors.length > 0) && (
        <nav class="pager flush" aria-label={`Pages of ${table.label}`}>
          <span class="muted">Page {cursors.length + 1}</span>
          {turn('Previous', cursors.length > 0 && cursors.slice(0, -1))}
          {turn('Next', !!next && [...cursors, next])}
        </nav>
      )}
    </>
  );
}
