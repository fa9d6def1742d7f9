import { z } from 'zod';
import { isForTenant } from './caller.ts';
import { type Route, statusOf } from './route.ts';

interface ObjectSchema {
  properties?: Record<string, object>;
  required?: string[];
}

type Override = (context: { jsonSchema: { format?: string } }) => void;

/** Addresses are taken as browsers take them and shown as given, which is more than these formats allow. */
const asShown: Override = ({ jsonSchema }) => {
  if (jsonSchema.format === 'email' || jsonSchema.format === 'uri') delete jsonSchema.format;
};

function schemaOf(shape: z.ZodType, override?: Override): ObjectSchema {
  const { $schema, ...schema } = z.toJSONSchema(shape, { io: 'input', unrepresentable: 'any', override });
  return schema as ObjectSchema;
}

function parametersOf(shape: z.ZodType | undefined, place: 'path' | 'query'): object[] {
  const { properties = {}, required = [] } = shape ? schemaOf(shape) : {};
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

const contentOf = (shapes: Record<string, z.ZodType>, override?: Override): object =>
  Object.fromEntries(
    Object.entries(shapes).map(([type, shape]) => [type, { schema: schemaOf(shape, override) }]),
  );

const optional = (name: string, place: string, description: string): object => ({
  name,
  in: place,
  description,
  schema: { type: 'string' },
});

function operationOf(route: Route): object {
  const { summary, access, answer, body, path } = route;
  const taken = body ? { 'application/json': body } : route.content;
  const content = Array.isArray(answer)
    ? Object.fromEntries(answer.map((type) => [type, {}]))
    : answer && contentOf({ 'application/json': answer }, asShown);
  return {
    summary,
    tags: [/^\/v1\/([\w-]+)/.exec(path)?.[1] ?? 'instance'],
    'x-access': access,
    security: access === 'public' || route.keyIn === 'path' ? [] : [{ [route.keyIn ?? 'key']: [] }],
    parameters: [
      ...parametersOf(route.params, 'path'),
      ...parametersOf(route.query, 'query'),
      ...(isForTenant(access)
        ? [optional('tenant', 'query', 'With an admin key: the tenant, by name or id.')]
        : []),
      ...(route.idempotent
        ? [optional('Idempotency-Key', 'header', 'Makes it safe to send the request again.')]
        : []),
    ],
    requestBody: taken && { content: contentOf(taken) },
    responses: {
      [statusOf(route)]: { description: summary, content },
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

export function openApiDocument(routes: Route[], version: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) (paths[route.path] ??= {})[route.method.toLowerCase()] = operationOf(route);
  const problem = z.looseObject({ title: z.string(), status: z.int(), detail: z.string() });
  return {
    openapi: '3.1.0',
    info: { title: 'Milepost', version },
    paths,
    components: {
      securitySchemes: {
        key: { type: 'http', scheme: 'bearer' },
        basic: { type: 'http', scheme: 'basic', description: 'Any name, and the key as password.' },
      },
      responses: {
        Problem: {
          description: 'What was wrong.',
          content: { 'application/problem+json': { schema: schemaOf(problem) } },
        },
      },
    },
  };
}
