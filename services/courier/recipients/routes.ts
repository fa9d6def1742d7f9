import { z } from 'zod';
import type { AddressGuard } from '../../base/http/address-guard.ts';
import { found } from '../../base/http/problem.ts';
import { route, type Route } from '../../base/http/route.ts';
import { idParams, pageOf, paging, text, toPage } from '../../base/http/shapes.ts';
import { searchText } from '../../base/prefix-search.ts';
import { withChoices, withoutSubscription, withSubscription } from './changes.ts';
import { type Recipient, recipientId, recipientKey } from './recipient.ts';
import { choices, OPT_OUTS, subscriptionShape } from './shapes.ts';
import type { RecipientStore } from './store.ts';

const answer = z.object({
  id: z.string(),
  name: z.string().optional(),
  email: z.string().optional(),
  phone: z.string().optional(),
  tags: z.array(z.string()),
  timezone: z.string().optional(),
  fields: z.record(z.string(), z.string()),
  push: z.array(z.union([z.object({ endpoint: z.string() }), z.object({ fcmToken: z.string() })])),
  channels: choices,
});
export type ShownRecipient = z.infer<typeof answer>;

function show(recipient: Recipient): ShownRecipient {
  const { name, email, phone, tags = [], timezone, fields = {}, push = [], optOuts = [] } = recipient;
  return {
    id: recipientId(recipient),
    ...{ name, email, phone, tags, timezone, fields },
    // A subscription's keys are secrets.
    push: push.map((each) => ('endpoint' in each ? { endpoint: each.endpoint } : each)),
    channels: Object.fromEntries(OPT_OUTS.map((what) => [what, !optOuts.includes(what)])),
  };
}

export function recipientRoutes(store: RecipientStore, guard: AddressGuard): Route[] {
  const change = async (tenant: string, id: string, how: (stored: Recipient) => Recipient) =>
    show(found(await store.change(recipientKey(tenant, id), how), `recipient ${id}`));
  const changesOne = { access: 'manage', params: idParams, answer } as const;

  return [
    route({
      method: 'GET',
      path: '/v1/recipients',
      summary: 'List the recipients, by id',
      access: 'read',
      query: z.object({
        ...paging,
        tag: text(100).optional(),
        search: searchText.describe('The start of an id, name or email, in any case.'),
      }),
      answer: pageOf(answer),
      handle: async ({ tenant, query }) =>
        toPage(await store.list(tenant, query), query.limit, recipientId, show),
    }),
    route({
      method: 'GET',
      path: '/v1/recipients/{id}',
      summary: 'Read a recipient',
      access: 'read',
      params: idParams,
      answer,
      handle: async ({ tenant, params: { id } }) =>
        show(found(await store.find(recipientKey(tenant, id)), `recipient ${id}`)),
    }),
    route({
      ...changesOne,
      method: 'PATCH',
      path: '/v1/recipients/{id}/channels',
      summary: "Set a recipient's own choices; only this undoes an opt-out",
      body: choices,
      handle: ({ tenant, params, body }) => change(tenant, params.id, (stored) => withChoices(stored, body)),
    }),
    route({
      ...changesOne,
      method: 'POST',
      path: '/v1/recipients/{id}/push',
      summary: 'Add a push subscription; a repeat adds nothing',
      body: subscriptionShape(guard),
      handle: ({ tenant, params, body }) =>
        change(tenant, params.id, (stored) => withSubscription(stored, body)),
    }),
    route({
      ...changesOne,
      method: 'DELETE',
      path: '/v1/recipients/{id}/push',
      summary: 'Remove a push subscription',
      query: z
        .object({ endpoint: text(2000).optional(), fcmToken: text(4096).optional() })
        .refine(({ endpoint, fcmToken }) => !endpoint !== !fcmToken, 'name either endpoint or fcmToken'),
      handle: ({ tenant, params, query }) =>
        change(tenant, params.id, (stored) => withoutSubscription(stored, query.endpoint ?? query.fcmToken!)),
    }),
  ];
}
