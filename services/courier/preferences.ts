import type { Collection, Db } from 'mongodb';
import { isSupportedCountry, type CountryCode } from 'libphonenumber-js';
import { z } from 'zod';
import { authorise } from '../base/http/caller.ts';
import { route, type Route } from '../base/http/route.ts';
import { email, text } from '../base/http/shapes.ts';
import { Lookup } from '../base/lookup.ts';

const timeOfDay = z.string('must be a time of day such as 22:00').regex(/^([01]\d|2[0-3]):[0-5]\d$/);

const shape = z.strictObject({
  senderName: text(100).nullish(),
  senderAddress: email.nullish().describe('Only an admin key sets it, since mail goes out under it.'),
  replyTo: email.nullish(),
  country: z
    .string()
    .refine(isSupportedCountry, 'must be a country code such as NL')
    .nullish()
    .describe('For phone numbers without a country code.'),
  quietHours: z
    .strictObject({ from: timeOfDay, until: timeOfDay })
    .refine(({ from, until }) => from !== until, 'from and until must differ')
    .nullish(),
});

export type Preferences = Omit<z.infer<typeof shape>, 'country'> & { country?: CountryCode | null };

export const preferencesOf = (db: Db): Collection<Preferences & { _id: string }> =>
  db.collection('courierPreferences');

/** How a tenant wants its messages sent. */
export function tenantPreferences(db: Db): { of: (tenant: string) => Promise<Preferences>; routes: Route[] } {
  const stored = preferencesOf(db);
  const known = new Lookup<Preferences>(
    async (_id) => (await stored.findOne({ _id }, { projection: { _id: 0 } })) ?? {},
  );
  const of = (tenant: string): Promise<Preferences> => known.get(tenant) as Promise<Preferences>;

  return {
    of,
    routes: [
      route({
        method: 'GET',
        path: '/v1/courier',
        summary: "Read the tenant's sender, country and quiet hours",
        access: 'read',
        answer: shape,
        handle: ({ tenant }) => of(tenant),
      }),
      route({
        method: 'PATCH',
        path: '/v1/courier',
        summary: 'Change the sender, country or quiet hours; null removes one',
        access: 'manage',
        body: shape,
        answer: shape,
        async handle({ caller, tenant, body }) {
          if (body.senderAddress !== undefined) authorise({ access: 'admin' }, caller);
          await stored.updateOne({ _id: tenant }, { $set: body as Preferences }, { upsert: true });
          known.forget(tenant);
          return of(tenant);
        },
      }),
    ],
  };
}
