import { hash } from 'node:crypto';
import avro from 'avsc';
import { CODE, RegistryError } from './errors.ts';

export const LEVELS = [
  'NONE',
  'BACKWARD',
  'BACKWARD_TRANSITIVE',
  'FORWARD',
  'FORWARD_TRANSITIVE',
  'FULL',
  'FULL_TRANSITIVE',
] as const;
export type Level = (typeof LEVELS)[number];

export interface Schema {
  text: string;
  /** The same for schemas that differ only in spacing or in the order of their attributes. */
  identity: string;
}

const typeOf = (text: string): avro.Type => avro.Type.forSchema(JSON.parse(text) as avro.Schema);

const withSortedKeys = (_key: string, value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
    : value;

export function parseSchema(body: unknown): Schema {
  const { schema, schemaType, references } = (body ?? {}) as {
    schema?: unknown;
    schemaType?: unknown;
    references?: unknown[];
  };
  try {
    if ((schemaType ?? 'AVRO') !== 'AVRO') throw new Error('this registry keeps only Avro');
    if (references?.length) throw new Error('this registry keeps no references; put the named types inline');
    if (typeof schema !== 'string') throw new Error('the body needs "schema", as text');
    typeOf(schema);
    const parsed: unknown = JSON.parse(schema);
    return { text: JSON.stringify(parsed), identity: hash('sha256', JSON.stringify(parsed, withSortedKeys)) };
  } catch (error) {
    throw new RegistryError(CODE.invalidSchema, `Invalid schema: ${(error as Error).message}`);
  }
}

/** Why a schema may not follow these versions, oldest first, at a level. Empty if it may. */
export function incompatibilities(
  schema: string,
  earlier: { version: number; text: string }[],
  level: Level,
): string[] {
  const failure = (reader: string, writer: string, what: string): string[] => {
    try {
      typeOf(reader).createResolver(typeOf(writer));
      return [];
    } catch (error) {
      return [`${what}: ${(error as Error).message}`];
    }
  };
  return earlier
    .slice(level.endsWith('TRANSITIVE') ? 0 : -1)
    .flatMap(({ version, text }) => [
      ...(/^(BACKWARD|FULL)/.test(level) ? failure(schema, text, `it cannot read version ${version}`) : []),
      ...(/^(FORWARD|FULL)/.test(level) ? failure(text, schema, `version ${version} cannot read it`) : []),
    ]);
}
