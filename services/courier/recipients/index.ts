import { type Upsert, upsertRoute } from '../../base/bulk-upsert.ts';
import type { Route } from '../../base/http/route.ts';
import { uploadRoute } from '../../base/import/upload-route.ts';
import type { Platform } from '../../base/job.ts';
import type { Preferences } from '../preferences.ts';
import { addressOf, withChoices, withoutSubscription } from './changes.ts';
import { importOptions, openRecipientFile } from './import/recipient-file.ts';
import { type Channel, type PushSubscription, type Recipient, recipientKey } from './recipient.ts';
import { recipientRoutes } from './routes.ts';
import { changeShape } from './shapes.ts';
import { RecipientStore } from './store.ts';

export interface Recipients {
  routes: Route[];
  prepare(): Promise<void>;
  /** Does nothing for a recipient who does not exist. */
  optOut(tenant: string, id: string, what: Channel | 'broadcasts'): Promise<void>;
  removeSubscription(recipient: Recipient, subscription: PushSubscription): Promise<void>;
}

export function createRecipients(
  { db, guard }: Platform,
  preferencesOf: (tenant: string) => Promise<Preferences>,
): Recipients {
  const store = new RecipientStore(db);
  const upsert: Upsert = async (tenant, items) =>
    store.upsert(tenant, items, changeShape(guard, (await preferencesOf(tenant)).country));

  return {
    routes: [
      upsertRoute('/v1/recipients', 'Add or change recipients', changeShape(guard), upsert),
      uploadRoute({
        path: '/v1/recipients/import',
        summary: 'Add or change recipients from CSV',
        query: importOptions,
        open: async (file, { columns, country }, tenant) =>
          openRecipientFile(file, { columns, country: country ?? (await preferencesOf(tenant)).country }),
        upsert,
      }),
      ...recipientRoutes(store, guard),
    ],
    prepare: () => store.prepare(),
    async optOut(tenant, id, what) {
      await store.change(recipientKey(tenant, id), (stored) => withChoices(stored, { [what]: false }));
    },
    async removeSubscription({ _id }, subscription) {
      await store.change(_id, (stored) => withoutSubscription(stored, addressOf(subscription)));
    },
  };
}
