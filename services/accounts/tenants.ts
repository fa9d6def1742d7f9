import type { Collection, Db } from 'mongodb';
import { ConflictError } from '../../sdk/index.ts';
import type { Page, Paging } from '../base/http/shapes.ts';
import { newId } from '../base/ids.ts';
import type { Tenant } from '../base/job.ts';
import { Lookup } from '../base/lookup.ts';
import { isDuplicate } from '../base/mongo.ts';
import { inOrder } from './in-order.ts';

type Stored = Omit<Tenant, 'id'> & { _id: string; createdAt: Date };

const show = ({ _id, ...rest }: Stored): Tenant => ({ id: _id, ...rest });

export class Tenants {
  readonly #tenants: Collection<Stored>;
  readonly #byId: Lookup<Tenant>;

  constructor(db: Db) {
    this.#tenants = db.collection('tenants');
    this.#byId = new Lookup(async (_id) => {
      const stored = await this.#tenants.findOne({ _id });
      return stored ? show(stored) : undefined;
    });
  }

  async prepare(): Promise<void> {
    await this.#tenants.createIndex({ name: 1 }, { unique: true });
  }

  readonly find = (id: string): Promise<Tenant | undefined> => this.#byId.get(id);

  async idOf(nameOrId: string): Promise<string | undefined> {
    return (await this.find(nameOrId))?.id ?? (await this.#tenants.findOne({ name: nameOrId }))?._id;
  }

  async create(tenant: Omit<Tenant, 'id'>): Promise<Tenant> {
    // Short, since it starts the key of every event and document.
    const stored = { _id: newId('t').slice(0, 14), ...tenant, createdAt: new Date() };
    await this.#tenants.insertOne(stored).catch((error: unknown) => {
      throw isDuplicate(error) ? new ConflictError(`There is a tenant named ${tenant.name} already.`) : error;
    });
    this.#byId.remember(stored._id, show(stored));
    return show(stored);
  }

  async update(
    _id: string,
    changes: Partial<Pick<Tenant, 'email' | 'timezone'>>,
  ): Promise<Tenant | undefined> {
    if (Object.keys(changes).length > 0) await this.#tenants.updateOne({ _id }, { $set: changes });
    this.#byId.forget(_id);
    return this.find(_id);
  }

  async erase(_id: string): Promise<void> {
    await this.#tenants.deleteOne({ _id });
    this.#byId.forget(_id);
  }

  list(paging: Paging): Promise<Page<Tenant>> {
    return inOrder(this.#tenants, 'name', paging, show);
  }
}
