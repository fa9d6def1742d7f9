import type { Collection, Db } from 'mongodb';
import type { z } from 'zod';
import type { Rejection } from '../../../sdk/index.ts';
import { upsertAll } from '../../base/bulk-upsert.ts';
import { after, type Paging } from '../../base/http/shapes.ts';
import { createCompressed, startingWith } from '../../base/mongo.ts';
import { BY_SEARCH, searchFor } from '../../base/prefix-search.ts';
import { revise } from '../../base/revise.ts';
import { withChange } from './changes.ts';
import { type Recipient, recipientKey, recipientsOf } from './recipient.ts';
import type { RecipientChange } from './shapes.ts';

const BY_TAG = { tags: 1, _id: 1 } as const;

export class RecipientStore {
  readonly #db: Db;
  readonly #recipients: Collection<Recipient>;

  constructor(db: Db) {
    this.#db = db;
    this.#recipients = recipientsOf(db);
  }

  async prepare(): Promise<void> {
    await createCompressed(this.#db, this.#recipients.collectionName);
    await this.#recipients.createIndexes([{ key: BY_TAG }, { key: BY_SEARCH }]);
  }

  upsert(tenant: string, items: unknown[], shape: z.ZodType<RecipientChange>): Promise<Rejection[]> {
    return upsertAll(this.#recipients, items, {
      shape,
      keyOf: ({ id }) => recipientKey(tenant, id),
      apply: (stored, change, _id) => withChange(tenant, stored ?? { _id }, change),
    });
  }

  find(_id: string): Promise<Recipient | null> {
    return this.#recipients.findOne({ _id });
  }

  /** Gives the changed recipient, or undefined if there is none. */
  async change(key: string, change: (stored: Recipient) => Recipient): Promise<Recipient | undefined> {
    let changed: Recipient | undefined;
    await revise(this.#recipients, [key], (stored) => (changed = stored && change(stored)));
    return changed;
  }

  /** In the order of the ids, and one more than the limit. */
  list(tenant: string, query: Paging & { tag?: string; search?: string }): Promise<Recipient[]> {
    const { tag, search, limit } = query;
    const prefix = recipientKey(tenant, '');
    const ids = { $gt: prefix + (after(query) ?? ''), $lt: startingWith(prefix).$lt };
    const walk = tag ? { hint: BY_TAG, part: { tags: tag } } : undefined;
    if (search) return searchFor(this.#recipients, tenant, search, { ids, walk }, limit + 1);
    return this.#recipients
      .find({ _id: ids, ...walk?.part }, { sort: { _id: 1 }, limit: limit + 1, hint: walk?.hint })
      .toArray();
  }
}
