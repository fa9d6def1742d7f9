import avsc from 'avsc';
import type { Document } from 'mongodb';
import type { Cut, SchemaVersion, Stretch } from '../../../sdk/index.ts';
import type { InstanceFile } from '../data-folder.ts';
import { count } from '../output.ts';
import type { Part } from './archive.ts';

/** The first part of a backup. */
export interface Manifest extends Cut {
  kind: 'manifest';
  release: string;
  takenAt: Date;
  prefix: string;
  instance: InstanceFile;
  /** Whether the schemas' own topic is among the topics. */
  builtInRegistry: boolean;
}

export type Head =
  | Manifest
  | { kind: 'schemas'; versions: SchemaVersion[] }
  | { kind: 'collection'; name: string; options: Document; indexes: Document[] }
  /** The body is BSON documents, end to end. */
  | { kind: 'documents'; name: string; count: number }
  | { kind: 'records'; topic: string; partition: number; count: number };

const bytes = ['null', 'bytes'];
const fieldsOf = (types: object): object[] =>
  Object.entries(types).map(([name, type]: [string, unknown]) => ({ name, type }));
const header = { type: 'record', name: 'Header', fields: fieldsOf({ name: 'string', value: bytes }) };
const recordsType = avsc.Type.forSchema({
  type: 'array',
  items: {
    type: 'record',
    name: 'Copied',
    fields: fieldsOf({
      ...{ offset: 'long', timestamp: 'long', key: bytes, value: bytes },
      headers: { type: 'array', items: header },
    }),
  },
} as avsc.Schema);

type Encoded = Omit<Stretch['records'][number], 'headers'> & {
  headers: { name: string; value: Buffer | null }[];
};

export function stretchPart({ topic, partition, records }: Stretch): [Head, Buffer] {
  const encoded = records.map(({ offset, timestamp, key, value, headers }): Encoded => ({
    ...{ offset, timestamp, key, value },
    headers: headers.map(([name, value]) => ({ name, value })),
  }));
  return [{ kind: 'records', topic, partition, count: records.length }, recordsType.toBuffer(encoded)];
}

export function stretchOf({ head, body }: Part<{ topic: string; partition: number }>): Stretch {
  const records = (recordsType.fromBuffer(body) as Encoded[]).map(({ headers, ...rest }) => ({
    ...rest,
    headers: headers.map(({ name, value }): [string, Buffer | null] => [name, value]),
  }));
  return { topic: head.topic, partition: head.partition, records };
}

/** What a backup holds, summed from its parts. */
export class Contents {
  takenAt?: Date;
  release?: string;
  documents = 0;
  events = 0;
  waiting = 0;
  deadLetters = 0;
  pausedGroups: string[] = [];
  schemas: SchemaVersion[] = [];

  add(head: Head): void {
    if (head.kind === 'manifest') {
      ({ takenAt: this.takenAt, release: this.release } = head);
      this.pausedGroups = head.groups.filter(({ paused }) => paused).map(({ name }) => name);
    } else if (head.kind === 'schemas') this.schemas = head.versions;
    else if (head.kind === 'documents') this.documents += head.count;
    else if (head.kind !== 'records' || head.topic === 'schemas') return;
    else if (head.topic.endsWith('.retry')) this.waiting += head.count;
    else if (head.topic.endsWith('.dlq')) this.deadLetters += head.count;
    else this.events += head.count;
  }

  toString(): string {
    return [
      count(this.documents, 'document'),
      count(this.events, 'event'),
      count(this.waiting, 'waiting retry', 'waiting retries'),
      count(this.deadLetters, 'dead letter'),
      count(this.schemas.length, 'schema version'),
      count(this.pausedGroups.length, 'paused group'),
    ].join(', ');
  }
}
