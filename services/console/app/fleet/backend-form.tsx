import type { VNode } from 'preact';
import { api, Field, FormDialog, headersOf } from '../kit/index.ts';
import './fleet.css';

export const BACKEND = '/v1/backend';

export interface Settings {
  url: string;
  /** Only their names. */
  headers: string[];
  intervalSeconds: number;
  batchSize: number;
  timeoutSeconds: number;
}

export const BackendForm = ({
  settings,
  onSaved,
}: {
  settings: Settings | null;
  onSaved: (secret: string) => void;
}): VNode => (
  <FormDialog<{ headers?: string }>
    label={settings ? 'Change settings' : 'Set up a backend'}
    submit="Save"
    opener="primary"
    onSubmit={async (values) => {
      const headers = headersOf(values.headers);
      onSaved((await api.put<{ secret: string }>(BACKEND, { ...values, headers })).secret);
    }}
  >
    <Field
      label="URL"
      name="url"
      type="url"
      required
      initial={settings?.url}
      placeholder="https://api.example.com/locations"
      hint="It gets PATCH requests. A new URL gets the whole windows first."
    />
    <Field
      label="Headers"
      name="headers"
      rows={2}
      initial={settings?.headers.map((name) => `${name}: `).join('\n')}
      placeholder="Authorization: Bearer TOKEN"
      hint="One a line. Their values are never shown, so enter them at each change."
    />
    <div class="two-fields">
      <Field
        label="Interval (s)"
        name="intervalSeconds"
        type="number"
        initial={settings?.intervalSeconds ?? 300}
      />
      <Field
        label="Timeout (s)"
        name="timeoutSeconds"
        type="number"
        initial={settings?.timeoutSeconds ?? 30}
      />
    </div>
    <Field
      label="Most slots in a request"
      name="batchSize"
      type="number"
      initial={settings?.batchSize ?? 5000}
    />
    <Field
      label="Signing secret"
      name="secret"
      autocomplete="off"
      placeholder="whsec_…"
      hint={settings ? 'Leave it empty to keep the present one.' : 'Leave it empty to get a new one.'}
    />
  </FormDialog>
);
