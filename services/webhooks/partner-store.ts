import type { Collection, UpdateFilter } from 'mongodb';
import type { z } from 'zod';
import { found, HttpError } from '../base/http/problem.ts';
import { newId } from '../base/ids.ts';
import type { Platform } from '../base/job.ts';
import type { Lookup } from '../base/lookup.ts';
import type { Secrets } from '../base/secrets.ts';
import { newWebhookSecret } from '../base/webhook-signing.ts';
import { LEAD } from './events.ts';
import { type Destination, live, type Partner, partnersOf } from './partners.ts';
import type { partnerFields } from './shapes.ts';

type Fields = z.infer<typeof partnerFields> & { url: string };

const MAX_PARTNERS = 1000;
const DEFAULT_CONCURRENCY = 32;

/** What tenants do to their partners. Each change shows in this process at once. */
export class PartnerStore {
  readonly #partners: Collection<Partner>;
  readonly #secrets: Secrets;
  readonly #known: Lookup<Destination>;

  constructor({ db, secrets }: Platform, known: Lookup<Destination>) {
    this.#partners = partnersOf(db);
    this.#secrets = secrets;
    this.#known = known;
  }

  async add(
    tenant: string,
    { dealers, headers, ...fields }: Fields,
  ): Promise<{ partner: Partner; secret: string }> {
    if ((await this.#partners.countDocuments({ tenant, ...live })) >= MAX_PARTNERS)
      throw new HttpError(409, `A tenant can have ${MAX_PARTNERS} partners; delete one first.`);
    const secret = newWebhookSecret();
    const partner: Partner = {
      _id: newId('partner'),
      tenant,
      events: [LEAD],
      concurrency: DEFAULT_CONCURRENCY,
      ...fields,
      dealers: dealers ?? undefined,
      headers: this.#secrets.seal(headers ?? {}),
      secret: this.#secrets.seal(secret),
      createdAt: new Date(),
      epoch: 0,
    };
    await this.#partners.insertOne(partner);
    return { partner, secret };
  }

  async read(tenant: string, _id: string): Promise<Partner> {
    return found(await this.#partners.findOne({ _id, tenant, ...live }), `partner ${_id}`);
  }

  change(tenant: string, id: string, { dealers, headers, ...fields }: Partial<Fields>): Promise<Partner> {
    return this.#update(tenant, id, {
      $set: {
        ...fields,
        ...(dealers && { dealers }),
        ...(headers !== undefined && { headers: this.#secrets.seal(headers ?? {}) }),
      },
      $unset: dealers === null ? { dealers: true } : {},
    });
  }

  pause(tenant: string, id: string): Promise<Partner> {
    return this.#update(tenant, id, { $min: { pausedAt: new Date() } });
  }

  resume(tenant: string, id: string): Promise<Partner> {
    return this.#update(tenant, id, { $unset: { pausedAt: true } });
  }

  /** Gives the new secret. The former one signs too until the given time. */
  async rotate(tenant: string, id: string, until: Date): Promise<string> {
    const secret = newWebhookSecret();
    const $set = { former: { secret: '$secret', until }, secret: this.#secrets.seal(secret) };
    await this.#update(tenant, id, [{ $set }]);
    return secret;
  }

  async delete(tenant: string, id: string): Promise<void> {
    await this.#update(tenant, id, {
      $set: { deletedAt: new Date(), backlogMark: 'deleted' },
      $unset: { secret: true, former: true, headers: true },
    });
  }

  async #update(tenant: string, _id: string, update: UpdateFilter<Partner> | object[]): Promise<Partner> {
    const partner = await this.#partners.findOneAndUpdate({ _id, tenant, ...live }, update, {
      returnDocument: 'after',
    });
    this.#known.forget(_id);
    return found(partner, `partner ${_id}`);
  }
}
