import type { ParsedUrlQuery } from 'node:querystring';
import { z } from 'zod';
import { refuseFix } from '../../../schemas/locations.ts';
import type { KafkaProducer } from '../../../sdk/index.ts';
import { HttpError } from '../../base/http/problem.ts';
import { route, type Route } from '../../base/http/route.ts';
import { sendReports, toReports } from '../intake.ts';
import type { PhoneApp } from './app.ts';
import type { RefusalCounts } from './refusals.ts';

export const pathOf = ({ id, keyIn }: PhoneApp, key: string): string =>
  `/v1/phones/${id}${keyIn === 'path' ? `/${key}` : ''}`;

/** These apps send a refused message again for ever, so only what a later try can mend is refused. */
export const phoneRoute = (app: PhoneApp, producer: KafkaProducer, refusals: RefusalCounts): Route =>
  route({
    method: app.method,
    path: pathOf(app, '{key}'),
    summary: `Take what ${app.name} sends, with a key for one truck`,
    access: 'send',
    forTrucks: true,
    keyIn: app.keyIn,
    params: app.keyIn === 'path' ? z.object({ key: z.string() }) : undefined,
    query: app.query ?? z.looseObject({}),
    content: app.content,
    unchecked: 'bytes',
    answer: Array.isArray(app.answer) ? z.array(z.never()) : z.object({ result: z.string().optional() }),
    async handle({ caller: { truck }, tenant, query, body, traceparent }) {
      if (truck === undefined) {
        throw new HttpError(
          403,
          'A phone needs a key for one truck; make one with POST /v1/trucks/{id}/phone.',
        );
      }
      const text = (body as Buffer | undefined)?.toString() ?? '';
      const now = Date.now();
      const positions = app
        .read(text, query as ParsedUrlQuery)
        .map((fix) =>
          typeof fix === 'string'
            ? fix
            : (refuseFix(fix, now) ?? { truck, fix: { ...fix, at: fix.at ?? now } }),
        );
      // The ids come from the content, so that a message that is sent again makes the same events.
      const reports = toReports(positions, tenant, JSON.stringify(positions));
      await sendReports(producer, reports, traceparent);
      // Only now: after a 503 the same message comes again.
      const reasons = positions.filter((each) => typeof each === 'string');
      refusals.add(tenant, truck, app.id, reasons);
      return app.answer;
    },
  });
