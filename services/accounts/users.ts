import type { Collection, Db } from 'mongodb';
import { ConflictError } from '../../sdk/index.ts';
import type { Page, Paging } from '../base/http/shapes.ts';
import { newId } from '../base/ids.ts';
import { isDuplicate } from '../base/mongo.ts';
import { inOrder } from './in-order.ts';
import type { Role } from './roles.ts';

export interface User {
  id: string;
  email: string;
  role: Role;
  /** An operator has none. */
  tenant?: string;
  dealer?: string;
  createdAt: Date;
}

export type UserFields = Pick<User, 'email' | 'role' | 'dealer'>;
type Stored = Omit<User, 'id'> & { _id: string };

const show = ({ _id, ...rest }: Stored): User => ({ id: _id, ...rest });

const taken = (email: string) => (error: unknown) => {
  throw isDuplicate(error) ? new ConflictError(`${email} is a user already.`) : error;
};

/** Where a method takes a tenant, leaving it out means among all users. */
export class Users {
  readonly #users: Collection<Stored>;

  constructor(db: Db) {
    this.#users = db.collection('users');
  }

  async prepare(): Promise<void> {
    await this.#users.createIndexes([
      { key: { email: 1, tenant: 1, dealer: 1 }, unique: true },
      { key: { tenant: 1, _id: 1 } },
    ]);
  }

  async find(_id: string, tenant?: string): Promise<User | undefined> {
    const stored = await this.#users.findOne({ _id, ...(tenant && { tenant }) });
    return stored ? show(stored) : undefined;
  }

  withEmail(email: string): Promise<User[]> {
    return this.#users.find({ email }).map(show).toArray();
  }

  async create(fields: UserFields, tenant?: string): Promise<User> {
    const stored = { _id: newId('user'), ...fields, tenant, createdAt: new Date() };
    await this.#users.insertOne(stored).catch(taken(fields.email));
    return show(stored);
  }

  /** Refuses if the user is no longer as in `before`, so that two changes never undo each other. */
  async change(before: User, fields: UserFields): Promise<User> {
    const { id: _id, email, role, dealer = { $exists: false } } = before;
    const stored = await this.#users
      .findOneAndUpdate(
        { _id, email, role, dealer },
        { $set: fields, ...(!fields.dealer && { $unset: { dealer: '' } }) },
        { returnDocument: 'after' },
      )
      .catch(taken(fields.email));
    if (!stored) throw new ConflictError('The user was changed meanwhile; try again.');
    return show(stored);
  }

  async remove(_id: string, tenant?: string): Promise<User | undefined> {
    const stored = await this.#users.findOneAndDelete({ _id, ...(tenant && { tenant }) });
    return stored ? show(stored) : undefined;
  }

  list(paging: Paging, tenant?: string): Promise<Page<User>> {
    return inOrder(this.#users, '_id', paging, show, tenant);
  }

  async erase(tenant: string): Promise<void> {
    await this.#users.deleteMany({ tenant });
  }
}
