import { readdirSync, readFileSync } from 'node:fs';
import type avro from 'avsc';

const folder = new URL('avro/', import.meta.url);

/** Every version of every event's schema, oldest first. */
export function readSchemaVersions(): Map<string, avro.schema.RecordType[]> {
  return new Map(readdirSync(folder).map((name) => [name, versionsOf(name)]));
}

function versionsOf(name: string): avro.schema.RecordType[] {
  return readdirSync(new URL(name, folder)).map((_file, index) => {
    const text = readFileSync(new URL(`${name}/v${index + 1}.avsc`, folder), 'utf8');
    return JSON.parse(text) as avro.schema.RecordType;
  });
}
