import { incompatibilities, type Level, LEVELS, parseSchema } from './compatibility.ts';
import { CODE, RegistryError } from './errors.ts';
import type { Registry } from './registry.ts';
import type { Version } from './state.ts';

export interface Call {
  params: { subject: string; version: string; id: string };
  query: URLSearchParams;
  body: unknown;
  /** Throws unless the caller has an admin key. */
  requireAdmin: () => void;
}

export type Endpoint = [
  method: 'get' | 'post' | 'put' | 'delete',
  path: string,
  answer: (call: Call) => unknown,
];

const show = ({ subject, version, id, text }: Version): object => ({ subject, version, id, schema: text });

/** The part of Confluent's REST API that Avro clients use. */
export function endpoints(registry: Registry): Endpoint[] {
  const { state } = registry;

  function schemaWith(id: string): string {
    const schema = state.schema(Number(id));
    if (!schema) throw new RegistryError(CODE.noSchema, `Schema ${id} not found`);
    return schema.text;
  }
  const usesOf = (id: string): Version[] => (
    schemaWith(id),
    state.allVersions().filter((each) => each.id === Number(id))
  );
  const subjectsOf = (versions: Version[]): string[] => [...new Set(versions.map(({ subject }) => subject))];

  function verdict({ params, body }: Call, against: Version[]): object {
    const messages = incompatibilities(parseSchema(body).text, against, state.level(params.subject));
    return { is_compatible: messages.length === 0, messages };
  }

  async function remove(
    { params: { subject }, requireAdmin }: Call,
    which: () => Version[],
  ): Promise<number[]> {
    requireAdmin();
    const versions = which().map(({ version }) => version);
    await registry.change({ kind: 'delete', subject, versions });
    return versions;
  }

  async function setLevel({ params, requireAdmin }: Call, level: Level | null): Promise<void> {
    requireAdmin();
    await registry.change({ kind: 'level', subject: params.subject ?? null, level });
  }

  return [
    ['get', '/', () => ({})],
    ['get', '/mode{/:subject}', () => ({ mode: 'READWRITE' })],
    ['get', '/schemas', () => state.allVersions().map(show)],
    ['get', '/schemas/types', () => ['AVRO']],
    ['get', '/schemas/ids/:id', ({ params }) => ({ schema: schemaWith(params.id) })],
    ['get', '/schemas/ids/:id/schema', ({ params }): unknown => JSON.parse(schemaWith(params.id))],
    ['get', '/schemas/ids/:id/subjects', ({ params }) => subjectsOf(usesOf(params.id))],
    [
      'get',
      '/schemas/ids/:id/versions',
      ({ params }) => usesOf(params.id).map(({ subject, version }) => ({ subject, version })),
    ],
    [
      'get',
      '/subjects',
      ({ query }) =>
        subjectsOf(state.allVersions()).filter((name) => name.startsWith(query.get('subjectPrefix') ?? '')),
    ],
    [
      'get',
      '/subjects/:subject/versions',
      ({ params }) => registry.versions(params.subject).map(({ version }) => version),
    ],
    [
      'get',
      '/subjects/:subject/versions/:version',
      ({ params }) => show(registry.version(params.subject, params.version)),
    ],
    [
      'get',
      '/subjects/:subject/versions/:version/schema',
      ({ params }): unknown => JSON.parse(registry.version(params.subject, params.version).text),
    ],
    [
      'post',
      '/subjects/:subject',
      ({ params: { subject }, body }) => {
        registry.versions(subject);
        const found = registry.find(subject, parseSchema(body));
        if (!found) throw new RegistryError(CODE.noSchema, 'Schema not found');
        return show(found);
      },
    ],
    [
      'post',
      '/subjects/:subject/versions',
      async ({ params: { subject }, body, requireAdmin }) => {
        const schema = parseSchema(body);
        // Serializers register on every start, which changes nothing and so needs no admin.
        if (!registry.find(subject, schema)) requireAdmin();
        return show(await registry.register(subject, schema));
      },
    ],
    ['delete', '/subjects/:subject', (call) => remove(call, () => registry.versions(call.params.subject))],
    [
      'delete',
      '/subjects/:subject/versions/:version',
      async (call) =>
        (await remove(call, () => [registry.version(call.params.subject, call.params.version)]))[0],
    ],
    [
      'post',
      '/compatibility/subjects/:subject/versions',
      (call) => verdict(call, state.versions(call.params.subject)),
    ],
    [
      'post',
      '/compatibility/subjects/:subject/versions/:version',
      (call) => {
        const { subject, version } = call.params;
        const first = version === 'latest' && state.versions(subject).length === 0;
        return verdict(call, first ? [] : [registry.version(subject, version)]);
      },
    ],
    [
      'get',
      '/config{/:subject}',
      ({ params: { subject }, query }) => {
        if (subject && !state.ownLevel(subject) && query.get('defaultToGlobal') !== 'true') {
          throw new RegistryError(
            CODE.noSubjectLevel,
            `Subject '${subject}' has no compatibility level of its own.`,
          );
        }
        return { compatibilityLevel: state.level(subject ?? null) };
      },
    ],
    [
      'put',
      '/config{/:subject}',
      async (call) => {
        const asked = (call.body as { compatibility?: unknown } | undefined)?.compatibility;
        const level = LEVELS.find((each) => typeof asked === 'string' && each === asked.toUpperCase());
        if (!level)
          throw new RegistryError(
            CODE.invalidLevel,
            `Invalid compatibility level; use one of ${LEVELS.join(', ')}.`,
          );
        await setLevel(call, level);
        return { compatibility: level };
      },
    ],
    [
      'delete',
      '/config{/:subject}',
      async (call) => {
        const compatibilityLevel = state.level(call.params.subject ?? null);
        await setLevel(call, null);
        return { compatibilityLevel };
      },
    ],
  ];
}
