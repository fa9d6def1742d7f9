import type avro from 'avsc';

interface Field {
  name: string;
  type: Schema;
  doc?: string;
  default?: unknown;
}

type Schema =
  | string
  | Schema[]
  | {
      type: string;
      name: string;
      doc?: string;
      fields: Field[];
      items: Schema;
      values: Schema;
      symbols: string[];
    };

const primitives: Record<string, string> = {
  null: 'null',
  boolean: 'boolean',
  int: 'number',
  long: 'number',
  float: 'number',
  double: 'number',
  string: 'string',
  bytes: 'Buffer',
};

const comment = (doc?: string): string => (doc ? `/** ${doc} */\n` : '');

/** The source of `generated.ts`. A record `X` gives `X` as it is read, and `XInput` with its defaults optional. */
export function toTypeScript(schemas: avro.schema.RecordType[]): string {
  const declarations = new Map<string, string>();

  function typeOf(schema: Schema, suffix: '' | 'Input'): string {
    if (typeof schema === 'string') return primitives[schema] ?? schema + suffix;
    if (Array.isArray(schema)) return schema.map((branch) => typeOf(branch, suffix)).join(' | ');
    if (schema.type === 'array') return `(${typeOf(schema.items, suffix)})[]`;
    if (schema.type === 'map') return `Record<string, ${typeOf(schema.values, suffix)}>`;
    if (schema.type === 'enum') return schema.symbols.map((symbol) => `'${symbol}'`).join(' | ');
    if (schema.type !== 'record') return typeOf(schema.type, suffix);

    const name = schema.name + suffix;
    const fields = schema.fields.map((field) => {
      const optional = suffix && 'default' in field ? '?' : '';
      return `${comment(field.doc)}${field.name}${optional}: ${typeOf(field.type, suffix)};`;
    });
    declarations.set(name, `${comment(schema.doc)}export interface ${name} {\n${fields.join('\n')}\n}`);
    return name;
  }

  for (const schema of schemas) {
    typeOf(schema as Schema, '');
    typeOf(schema as Schema, 'Input');
  }
  const texts = Object.fromEntries(schemas.map((schema) => [schema.name, JSON.stringify(schema)]));
  return [
    '// Generated from schemas/avro by `npm run generate`.',
    ...declarations.values(),
    `export const avroSchemas = ${JSON.stringify(texts, null, 2)};`,
  ].join('\n\n');
}
