import { z } from 'zod';
import { route, type Route } from '../base/http/route.ts';
import { after, pageOf, paging, text, toPage } from '../base/http/shapes.ts';
import type { Platform } from '../base/job.ts';

const version = z.object({
  subject: z.string(),
  version: z.int(),
  id: z.int(),
  schema: z.string().describe('The Avro schema, as JSON text.'),
});

/** Through the registry's own API, so that they hold for an outside registry too. */
export const schemaRoutes = ({ client: { schemas }, settings }: Platform): Route[] => [
  route({
    method: 'GET',
    path: '/v1/ops/schemas',
    summary: "List this instance's subjects, each with its latest version",
    access: 'admin',
    query: z.object(paging),
    answer: pageOf(version),
    async handle({ query }) {
      const start = after(query) ?? '';
      const names = (await schemas.subjects()).filter(
        (name) => name.startsWith(settings.KAFKA_PREFIX) && name > start,
      );
      const { items, next } = toPage(names.sort(), query.limit, String, (name) =>
        schemas.version(name, 'latest'),
      );
      return { items: await Promise.all(items), next };
    },
  }),
  route({
    method: 'GET',
    path: '/v1/ops/schemas/{subject}',
    summary: "List a subject's versions, newest first",
    access: 'admin',
    params: z.object({ subject: text(300).regex(/^\w[\w.-]*$/, 'is not the name of a subject') }),
    answer: pageOf(version),
    async handle({ params: { subject } }) {
      const numbers = (await schemas.versions(subject)).sort((one, other) => other - one);
      return { items: await Promise.all(numbers.map((each) => schemas.version(subject, each))), next: null };
    },
  }),
];
