import { createHmac, randomInt, randomUUID } from 'node:crypto';
import { describeError } from '../../sdk/http/index.ts';
import { Reply } from '../base/http/reply.ts';
import { derivedId } from '../base/ids.ts';
import { type Car, cars, DAY_MS, dealers, leadFor, viewsAfter } from './cars.ts';
import { sendPast } from './past-leads.ts';
import type { DemoTenant, Scene } from './scene.ts';
import { startMarketplace } from './stand-ins/marketplace.ts';
import { startProviderServer } from './stand-ins/provider-server.ts';

const LEAD_EVERY_MS = 20_000;
const FLAKY_FAILS_ONE_IN = 4;

interface Named {
  id: string;
  name: string;
  url: string;
  createdAt: string;
}

/** Adds something at the first start, and changes it at later ones. */
async function keep(
  { call }: DemoTenant,
  path: string,
  fields: { name: string; url?: string },
  atFirst?: object,
): Promise<Named> {
  const known = (await call<{ items: Named[] }>('GET', path)).items.find(({ name }) => name === fields.name);
  return known ? call('PATCH', `${path}/${known.id}`, fields) : call('POST', path, { ...fields, ...atFirst });
}

async function postLead(url: string, secret: string): Promise<void> {
  const body = JSON.stringify(leadFor(cars[randomInt(cars.length)]!, randomUUID()));
  const signature = createHmac('sha256', secret).update(body).digest('hex');
  const response = await fetch(url, { method: 'POST', headers: { 'x-signature': signature }, body });
  const answer = await response.text();
  if (!response.ok) throw new Error(answer);
}

/** A marketplace with dealers' ads and their views, a trickle of signed leads, and two partners. */
export async function leadsScene(): Promise<Scene> {
  let asked = 0;
  const [marketplace, steady, flaky] = await Promise.all([
    startMarketplace(),
    startProviderServer(() => new Reply(204)),
    // It takes the past's leads, which have no source, or their retries would flood the log at the start.
    startProviderServer((_request, body) => {
      const { source } = JSON.parse(body.toString()) as { source?: string | null };
      return new Reply(source && ++asked % FLAKY_FAILS_ONE_IN === 2 ? 503 : 204);
    }),
  ]);
  const standIns = [marketplace, steady, flaky];

  return {
    env: {
      MILEPOST_ALLOW_HOSTS: standIns.map(({ url }) => new URL(url).host).join(),
      MILEPOST_VIEWS_POLL_SECONDS: '60',
    },
    async play(tenant) {
      const { call, key, log } = tenant;
      const secret = derivedId('secret', key);
      const source = await keep(tenant, '/v1/lead-sources', { name: 'Marketplace' }, { secret });
      const listedAt = (car: Car): number => Date.parse(source.createdAt) - car.daysOnline * DAY_MS;
      for (const car of cars) {
        marketplace.ads.set(car.ad.id, {
          ...car.ad,
          sellerId: car.ad.dealer,
          get views() {
            return viewsAfter(car, (Date.now() - listedAt(car)) / DAY_MS);
          },
        });
      }
      // At each start, since the stand-ins' ports change.
      await Promise.all([
        call('PUT', '/v1/marketplace', marketplace.settings),
        keep(tenant, '/v1/partners', { name: 'Steady CRM', url: steady.url }),
        keep(tenant, '/v1/partners', { name: 'Flaky CRM', url: flaky.url }),
        call('PUT', '/v1/dealers', dealers),
        call(
          'PUT',
          '/v1/ads',
          cars.map(({ ad }) => ad),
        ),
      ]);
      await sendPast(tenant, listedAt);

      const post = (): Promise<void> =>
        postLead(source.url, secret).catch((error: unknown) =>
          log.warn(`The demo's lead was refused: ${describeError(error)}`),
        );
      let posting = post();
      const trickle = setInterval(() => void (posting = post()), LEAD_EVERY_MS);
      return {
        news: `A marketplace is sending leads for ${dealers.length} dealers to two partners, one of them flaky.`,
        async stop() {
          clearInterval(trickle);
          await posting;
        },
      };
    },
    close: async () => void (await Promise.all(standIns.map((each) => each.close()))),
  };
}
