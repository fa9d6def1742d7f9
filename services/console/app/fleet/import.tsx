import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  api,
  type ApiError,
  Card,
  Code,
  Field,
  fieldError,
  Form,
  type Imported,
  Notice,
  Page,
  type Views,
  ZONES,
} from '../kit/index.ts';
import './fleet.css';
import { forFields, LABELS, Result } from './import-outcome.tsx';

const MAX_BYTES = 100_000_000;
const EXAMPLE = `truck,time,lat,lon,speed_kmh
van-7,2026-03-15T10:00:00Z,52.3676,4.9041,48
van-7,2026-03-15T10:05:00Z,52.3402,4.9305,71`;

function Import(): VNode {
  const [result, setResult] = useState<Imported>();
  const [sending, setSending] = useState<string>();

  async function send({ file, ...options }: { file: File }): Promise<string> {
    setResult(undefined);
    if (file.size > MAX_BYTES)
      throw fieldError('file', 'This is over 100 MB. Split it, or use the command milepost import.');
    setSending(file.name);
    const imported = await api
      .post<Imported>('/v1/locations/import', file, { query: { ...options, name: file.name } })
      .catch((error: ApiError) => Promise.reject(forFields(error)))
      .finally(() => setSending(undefined));
    setResult(imported);
    return `${file.name} is imported.`;
  }

  const option = (name: string): { name: string; label: string } => ({ name, label: LABELS[name]! });
  return (
    <Page
      title="Import"
      about="Positions from a file. Importing one twice is harmless, and raises no alerts."
    >
      <div class="columns top-aligned">
        <Card>
          <Form submit="Import" onSubmit={send}>
            <Field
              label="File"
              name="file"
              type="file"
              required
              hint="CSV, JSON Lines, GeoJSON or GPX, of up to 100 MB."
            />
            <p class="muted">
              Most files need nothing more. If one is ambiguous, nothing is stored, and the field that settles
              it is marked.
            </p>
            <div class="two-fields">
              <Field
                {...option('timezone')}
                options={{ '': 'As the file says', ...Object.fromEntries(ZONES.map((zone) => [zone, zone])) }}
              />
              <Field
                {...option('dateOrder')}
                options={{
                  '': 'As the file shows',
                  dmy: 'Day first (dmy)',
                  mdy: 'Month first (mdy)',
                  ymd: 'Year first (ymd)',
                }}
              />
            </div>
            <div class="two-fields">
              <Field
                {...option('columns')}
                placeholder="lat,lon,truck,-,at"
                hint="In order, or by name: at=gps_time"
              />
              <Field {...option('truck')} hint="For a file that names none." />
            </div>
            <div class="two-fields">
              <Field
                {...option('speedUnit')}
                options={{
                  '': 'As the header says, or m/s',
                  'm/s': 'm/s',
                  'km/h': 'km/h',
                  mph: 'mph',
                  knots: 'knots',
                }}
              />
              <Field
                {...option('format')}
                options={{
                  '': 'As the file shows',
                  csv: 'CSV',
                  jsonl: 'JSON Lines',
                  geojson: 'GeoJSON',
                  gpx: 'GPX',
                }}
              />
            </div>
          </Form>
        </Card>
        <div class="stack">
          {sending && <Notice>Sending and reading {sending}…</Notice>}
          {result && <Result {...result} />}
          {!result && !sending && (
            <Card
              title="What a file can look like"
              about="Columns are found by their names, in any order. Each row needs a time and a position."
            >
              <Code>{EXAMPLE}</Code>
            </Card>
          )}
        </div>
      </div>
    </Page>
  );
}

export const views: Views = { '/import': Import };
