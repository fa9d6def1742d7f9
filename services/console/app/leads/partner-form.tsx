import type { VNode } from 'preact';
import { Checkbox, Choices, Field, headersOf } from '../kit/index.ts';

export interface Partner {
  id: string;
  name: string;
  url: string;
  dealers: string[] | null;
  events: string[];
  /** Only their names. */
  headers: string[];
  concurrency: number;
  state: 'active' | 'paused' | 'down';
  since?: string;
  createdAt: string;
  backlog: number;
}

export interface PartnerValues {
  headers?: string;
  dropHeaders?: boolean;
}

export const EVENTS: Record<string, string> = {
  lead: 'Leads',
  'fleet.geofence': 'Geofence alerts',
  'fleet.speeding': 'Speeding alerts',
  'fleet.long-stop': 'Long stop alerts',
  'fleet.offline': 'Offline alerts',
};

export function bodyOf({ headers, dropHeaders, ...rest }: PartnerValues): object {
  return {
    dealers: null,
    ...rest,
    headers: headers?.trim() ? headersOf(headers) : dropHeaders ? null : undefined,
  };
}

export const PartnerFields = ({
  name,
  url,
  dealers,
  events = ['lead'],
  headers = [],
  concurrency,
}: Partial<Partner>): VNode => (
  <>
    <Field label="Name" name="name" initial={name} required />
    <Field
      label="URL"
      name="url"
      type="url"
      initial={url}
      required
      placeholder="https://crm.example.com/leads"
    />
    <Choices
      label="It gets"
      name="events"
      initial={events}
      options={{ ...Object.fromEntries(events.map((type) => [type, type])), ...EVENTS }}
    />
    <Field
      label="Dealers"
      name="dealers"
      list
      rows={2}
      initial={dealers}
      hint="Their ids, with commas or on lines. Leave it empty for all."
    />
    <Field
      label="Headers"
      name="headers"
      rows={2}
      placeholder="Authorization: Bearer …"
      hint={
        headers.length > 0
          ? `Leave it empty to keep ${headers.join(', ')}.`
          : 'One on each line. They are stored encrypted.'
      }
    />
    {headers.length > 0 && <Checkbox label="Drop the stored headers" name="dropHeaders" />}
    <Field label="Requests at once" name="concurrency" type="number" initial={concurrency} placeholder="32" />
  </>
);
