import { parseSchema } from './compatibility.ts';
import type { Call, Endpoint } from './endpoint.ts';
import { CODE, RegistryError } from './errors.ts';
import type { Registry } from './registry.ts';
import type { Version } from './state.ts';

const show = ({ subject, version, id, text }: Version): object => ({ subject, version, id, schema: text });
const subjectsOf = (versions: Version[]): string[] => [...new Set(versions.map(({ subject }) => subject))];

/** The part of Confluent's REST API that keeps schemas and subjects. */
export function schemaEndpoints(registry: Registry): Endpoint[] {
  const { state } = registry;
  const named = ({ params }: Call): Version => registry.version(params.subject, params.version);

  function schemaWith({ params: { id } }: Call): string {
    const schema = state.schema(Number(id));
    if (!schema) throw new RegistryError(CODE.noSchema, `Schema ${id} not found`);
    return schema.text;
  }
  function usesOf(call: Call): Version[] {
    schemaWith(call);
    return state.allVersions().filter(({ id }) => id === Number(call.params.id));
  }
  const subjects = ({ query }: Call): string[] =>
    subjectsOf(state.allVersions()).filter((name) => name.startsWith(query.get('subjectPrefix') ?? ''));
  const numbers = ({ params }: Call): number[] =>
    registry.versions(params.subject).map(({ version }) => version);

  function lookUp({ params: { subject }, body }: Call): object {
    registry.versions(subject);
    const found = registry.find(subject, parseSchema(body));
    if (!found) throw new RegistryError(CODE.noSchema, 'Schema not found');
    return show(found);
  }
  async function register({ params: { subject }, body, requireAdmin }: Call): Promise<object> {
    const schema = parseSchema(body);
    // Serializers register on every start, which changes nothing and so needs no admin.
    if (!registry.find(subject, schema)) requireAdmin();
    return show(await registry.register(subject, schema));
  }

  /** Confluent deletes in two steps, the second with `permanent`. Here the first has done all of it. */
  const deletedBefore = ({ params, query }: Call): number[] =>
    query.get('permanent')?.toLowerCase() === 'true' ? state.deletedVersions(params.subject) : [];
  async function removeSubject(call: Call): Promise<number[]> {
    call.requireAdmin();
    const { subject } = call.params;
    if (state.versions(subject).length === 0 && deletedBefore(call).length > 0) return deletedBefore(call);
    const versions = numbers(call);
    await registry.remove(subject, versions);
    return versions;
  }
  async function removeVersion(call: Call): Promise<number> {
    call.requireAdmin();
    if (deletedBefore(call).includes(Number(call.params.version))) return Number(call.params.version);
    const { subject, version } = named(call);
    await registry.remove(subject, [version]);
    return version;
  }

  return [
    ['get', '/', () => ({})],
    ['get', '/schemas', () => state.allVersions().map(show)],
    ['get', '/schemas/types', () => ['AVRO']],
    ['get', '/schemas/ids/:id', (call) => ({ schema: schemaWith(call) })],
    ['get', '/schemas/ids/:id/schema', (call): unknown => JSON.parse(schemaWith(call))],
    ['get', '/schemas/ids/:id/subjects', (call) => subjectsOf(usesOf(call))],
    [
      'get',
      '/schemas/ids/:id/versions',
      (call) => usesOf(call).map(({ subject, version }) => ({ subject, version })),
    ],
    ['get', '/subjects', subjects],
    ['post', '/subjects/:subject', lookUp],
    ['delete', '/subjects/:subject', removeSubject],
    ['get', '/subjects/:subject/versions', numbers],
    ['post', '/subjects/:subject/versions', register],
    ['get', '/subjects/:subject/versions/:version', (call) => show(named(call))],
    ['get', '/subjects/:subject/versions/:version/schema', (call): unknown => JSON.parse(named(call).text)],
    ['delete', '/subjects/:subject/versions/:version', removeVersion],
  ];
}
