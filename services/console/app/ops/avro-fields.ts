type AvroType =
  | string
  | AvroType[]
  | {
      type: AvroType;
      name?: string;
      logicalType?: string;
      items?: AvroType;
      values?: AvroType;
      symbols?: string[];
      fields?: Declared[];
    };

interface Declared {
  name: string;
  type: AvroType;
  doc?: string;
  default?: unknown;
}

export interface AvroField extends Omit<Declared, 'type'> {
  type: string;
}

function nameOf(type: AvroType): string {
  if (typeof type === 'string') return type;
  if (Array.isArray(type)) return type.map(nameOf).join(' | ');
  if (type.items) return `list of ${nameOf(type.items)}`;
  if (type.values) return `map of ${nameOf(type.values)}`;
  return type.symbols?.join(' | ') ?? type.logicalType ?? type.name ?? nameOf(type.type);
}

/** Every field of a schema, those of inner records by their dotted path. */
export function fieldsOf(type: AvroType, prefix = ''): AvroField[] {
  if (typeof type === 'string') return [];
  if (Array.isArray(type)) return type.flatMap((branch) => fieldsOf(branch, prefix));
  return (
    type.fields?.flatMap((field) => [
      { ...field, name: prefix + field.name, type: nameOf(field.type) },
      ...fieldsOf(field.type, `${prefix}${field.name}.`),
    ]) ?? fieldsOf(type.items ?? type.values ?? type.type, prefix)
  );
}

export const parseSchema = (text: string): Exclude<AvroType, string | AvroType[]> & { doc?: string } =>
  JSON.parse(text) as { type: AvroType };
