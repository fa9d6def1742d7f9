import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { api } from './api.ts';
import { ResultDialog, FormDialog } from './dialog.tsx';
import { Field } from './fields.tsx';
import { count, plural } from './format.ts';
import { Notice } from './states.tsx';
import { Table } from './table.tsx';

export interface Imported {
  rows: number;
  accepted: number;
  rejected: number;
  rejections: { line: number; reason: string }[];
  notes: string[];
}

interface CsvImportProps {
  /** `dealers` uploads to /v1/dealers/import. */
  of: string;
  /** The columns that a file may have. */
  hint: string;
  /** More fields, which go into the query. */
  children?: ComponentChildren;
}

const Outcome = ({ rows, accepted, rejected, rejections, notes }: Imported): VNode => (
  <>
    <Notice tone={rejected > 0 ? 'warn' : 'good'}>
      Imported {count(accepted)} of {plural(rows, 'row')}.
      {rejected > rejections.length && ` The first ${count(rejections.length)} rejections are listed.`}
    </Notice>
    {notes.map((note) => (
      <p class="muted">{note}</p>
    ))}
    <Table
      label="Rejected rows"
      rows={rejections}
      columns={[
        { title: 'Line', number: true, cell: ({ line }) => line },
        { title: 'Why it was rejected', cell: ({ reason }) => reason },
      ]}
    />
  </>
);

/** A button that uploads a CSV file, and then names the rows that were rejected. */
export function CsvImport({ of, hint, children }: CsvImportProps): VNode {
  const [report, setReport] = useState<Imported>();
  const close = (): void => setReport(undefined);
  async function upload({ file, ...query }: { file: File }): Promise<void> {
    setReport(await api.post<Imported>(`/v1/${of}/import`, file, { query }));
  }
  return (
    <>
      <FormDialog label={`Import ${of}`} submit="Import" onSubmit={upload}>
        <Field label="CSV file" name="file" type="file" accept=".csv,.tsv,.txt" required hint={hint} />
        <Field
          label="Columns"
          name="columns"
          placeholder="Found by their headers"
          hint="Name them by header (id=Number) or in order (id,-,email)."
        />
        {children}
      </FormDialog>
      {report && (
        <ResultDialog title={`Import of ${of}`} onClose={close}>
          <Outcome {...report} />
        </ResultDialog>
      )}
    </>
  );
}
