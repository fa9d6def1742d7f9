import { z } from 'zod';
import { AccessDeniedError, type Client, topics } from '../../../sdk/index.ts';
import { route, type Route } from '../../base/http/route.ts';
import type { Job, Platform } from '../../base/job.ts';
import { providerChecks } from '../../courier/providers/checks.ts';
import { kafkaNeeds } from '../kafka-needs.ts';
import { count } from '../output.ts';
import {
  examine,
  failed,
  finding,
  type Finding,
  ok,
  skipped,
  some,
  type Verdict,
  warning,
} from './finding.ts';
import { checkKafka } from './kafka.ts';
import { checkMongodb } from './mongodb.ts';

/** `absent` has the settings that were not given, whose checks are left out. */
export async function diagnose(platform: Platform, jobs: Job[], absent: string[] = []): Promise<Finding[]> {
  const { client, db, settings, env } = platform;
  const findings = await Promise.all([
    absent.includes('KAFKA_BROKERS')
      ? []
      : checkKafka(client, kafkaNeeds(settings, jobs), settings.KAFKA_PREFIX),
    absent.includes('MONGODB_URI') ? [] : checkMongodb(db),
    examine(
      'schemas',
      'registry',
      async () =>
        absent.includes('SCHEMA_REGISTRY_URL')
          ? skipped('The built-in registry is checked while Milepost runs.')
          : judgeSchemas(client),
      (words, error) =>
        failed(
          words,
          !settings.SCHEMA_REGISTRY_URL
            ? 'The built-in registry keeps its schemas in Kafka; mend that.'
            : error instanceof AccessDeniedError
              ? 'Give them in SCHEMA_REGISTRY_URL, as https://USER:PASSWORD@HOST.'
              : 'Start it, or check SCHEMA_REGISTRY_URL. NODE_EXTRA_CA_CERTS names a private authority.',
        ),
    ),
    ...providerChecks(env).map(({ name, settings: names, probe }) =>
      examine(
        'providers',
        name,
        async () => (probe ? ok(await probe()) : skipped(`${names} is not set.`)),
        (words) => failed(words, `Check ${names}, and that the provider is up.`),
      ),
    ),
  ]);
  return findings.flat();
}

async function judgeSchemas({ inspector }: Client): Promise<Verdict> {
  const all = Object.values(topics);
  const standings = await Promise.all(all.map((topic) => inspector.schema(topic)));
  const [incompatible = '', unregistered] = ['incompatible', 'new'].map((standing) =>
    some(all.filter((_topic, index) => standings[index] === standing).map(({ name }) => name)),
  );
  if (incompatible)
    return failed(
      `The registry holds other schemas, which ours do not fit, for ${incompatible}.`,
      'Run the release that registered them, or keep apart from them with another KAFKA_PREFIX.',
    );
  if (unregistered)
    return warning(
      `Not registered: ${unregistered}.`,
      'Start Milepost with credentials that may register schemas.',
    );
  return ok(`${count(all.length, 'schema is', 'schemas are')} registered.`);
}

export const doctorRoute = (platform: Platform, jobs: Job[]): Route =>
  route({
    method: 'GET',
    path: '/v1/ops/doctor',
    summary: 'Check connections, rights, topics, schemas, clocks, disks and providers',
    access: 'admin',
    answer: z.object({ findings: z.array(finding) }),
    handle: async () => ({ findings: await diagnose(platform, jobs) }),
  });
