/** The part of JSON Schema that the API's document uses. */
export interface Shape {
  type?: string | string[];
  format?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Shape>;
  required?: string[];
  items?: Shape;
  anyOf?: Shape[];
  oneOf?: Shape[];
}

export interface ShapeField {
  name: string;
  shape: Shape;
  required: boolean;
}

const branchesOf = (shape: Shape): Shape[] | undefined => shape.anyOf ?? shape.oneOf;

export function typeOf(shape: Shape): string {
  const values = shape.const === undefined ? shape.enum : [shape.const];
  const choices = values?.map((each) => JSON.stringify(each)) ?? branchesOf(shape)?.map(typeOf);
  if (choices) return [...new Set(choices)].join(' | ');
  if (shape.items) return `list of ${typeOf(shape.items)}`;
  return shape.format ?? [shape.type ?? 'any'].flat().join(' | ');
}

/** Every field, inner ones by their path. A field of several alternatives is listed once, with all its types. */
export function fieldsOf(shape: Shape, path = ''): ShapeField[] {
  const branches = branchesOf(shape)?.filter(({ type }) => type !== 'null');
  if (branches) {
    const all = branches.flatMap((branch) => fieldsOf(path ? branch : (branch.items ?? branch), path));
    return [...new Set(all.map(({ name }) => name))].map((name) => {
      const same = all.filter((each) => each.name === name);
      const { description, default: fallback } = same[0]!.shape;
      return {
        name,
        shape: { description, default: fallback, anyOf: same.map((each) => each.shape) },
        required: same.filter(({ required }) => required).length === branches.length,
      };
    });
  }
  if (shape.items) return fieldsOf(shape.items, `${path}[]`);
  return Object.entries(shape.properties ?? {}).flatMap(([field, inner]) => {
    const name = path ? `${path}.${field}` : field;
    return [
      { name, shape: inner, required: shape.required?.includes(field) ?? false },
      ...fieldsOf(inner, name),
    ];
  });
}
