import { incompatibilities, LEVELS, parseSchema } from './compatibility.ts';
import type { Call, Endpoint } from './endpoint.ts';
import { CODE, RegistryError } from './errors.ts';
import type { Registry } from './registry.ts';
import type { Version } from './state.ts';

/** The part of Confluent's REST API that sets and checks compatibility. Without a subject, a level is for all. */
export function levelEndpoints(registry: Registry): Endpoint[] {
  const { state } = registry;

  function verdict({ params, body }: Call, against: Version[]): object {
    const messages = incompatibilities(parseSchema(body).text, against, state.level(params.subject));
    return { is_compatible: messages.length === 0, messages };
  }
  function checkOne(call: Call): object {
    const { subject, version } = call.params;
    const first = version === 'latest' && state.versions(subject).length === 0;
    return verdict(call, first ? [] : [registry.version(subject, version)]);
  }

  function readLevel({ params: { subject }, query }: Call): object {
    if (subject && !state.ownLevel(subject) && query.get('defaultToGlobal') !== 'true')
      throw new RegistryError(
        CODE.noSubjectLevel,
        `Subject '${subject}' has no compatibility level of its own.`,
      );
    return { compatibilityLevel: state.level(subject ?? null) };
  }
  async function setLevel({ params, body, requireAdmin }: Call): Promise<object> {
    const asked = (body as { compatibility?: unknown } | undefined)?.compatibility;
    const level = LEVELS.find((each) => typeof asked === 'string' && each === asked.toUpperCase());
    if (!level)
      throw new RegistryError(
        CODE.invalidLevel,
        `Invalid compatibility level; use one of ${LEVELS.join(', ')}.`,
      );
    requireAdmin();
    await registry.change({ kind: 'level', subject: params.subject ?? null, level });
    return { compatibility: level };
  }
  async function clearLevel({ params, requireAdmin }: Call): Promise<object> {
    requireAdmin();
    const subject = params.subject ?? null;
    const compatibilityLevel = state.level(subject);
    await registry.change({ kind: 'level', subject, level: null });
    return { compatibilityLevel };
  }

  return [
    ['get', '/mode{/:subject}', () => ({ mode: 'READWRITE' })],
    [
      'post',
      '/compatibility/subjects/:subject/versions',
      (call) => verdict(call, state.versions(call.params.subject)),
    ],
    ['post', '/compatibility/subjects/:subject/versions/:version', checkOne],
    ['get', '/config{/:subject}', readLevel],
    ['put', '/config{/:subject}', setLevel],
    ['delete', '/config{/:subject}', clearLevel],
  ];
}
