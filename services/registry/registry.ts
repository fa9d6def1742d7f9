import type { Client, SharedLog } from '../../sdk/index.ts';
import { incompatibilities, type Schema } from './compatibility.ts';
import { CODE, RegistryError } from './errors.ts';
import { type Change, RegistryState, type Version } from './state.ts';

export const SCHEMAS_LOG = { name: 'schemas', retention: Infinity };

/** Subjects and their versions, kept in a one-partition topic. */
export class Registry {
  readonly state = new RegistryState();
  #log!: SharedLog<Change>;

  static async open(client: Client): Promise<Registry> {
    const registry = new Registry();
    registry.#log = await client.openLog<Change>(SCHEMAS_LOG, (_key, change) => {
      if (change) registry.state.apply(change);
    });
    return registry;
  }

  /** Takes in what other processes have written. */
  catchUp(): Promise<void> {
    return this.#log.catchUp();
  }

  change(change: Change): Promise<void> {
    return this.#log.append(change.subject ?? '', change);
  }

  versions(subject: string): Version[] {
    const versions = this.state.versions(subject);
    if (versions.length === 0) throw new RegistryError(CODE.noSubject, `Subject '${subject}' not found.`);
    return versions;
  }

  version(subject: string, wanted: string): Version {
    const latest = wanted === 'latest' || wanted === '-1';
    if (!latest && !/^[1-9]\d*$/.test(wanted)) {
      throw new RegistryError(
        CODE.invalidVersion,
        `'${wanted}' is not a version; give a number from 1, or "latest".`,
      );
    }
    const found = this.versions(subject).findLast(({ version }) => latest || version === Number(wanted));
    if (!found) throw new RegistryError(CODE.noVersion, `Version ${wanted} not found.`);
    return found;
  }

  find(subject: string, { identity }: Schema): Version | undefined {
    return this.state.versions(subject).find((version) => version.identity === identity);
  }

  /** A subject's level goes with its last version, so that a new subject of that name is checked as any other. */
  async remove(subject: string, versions: number[]): Promise<void> {
    await this.change({ kind: 'delete', subject, versions });
    if (this.state.versions(subject).length === 0 && this.state.ownLevel(subject))
      await this.change({ kind: 'level', subject, level: null });
  }

  async register(subject: string, schema: Schema): Promise<Version> {
    for (;;) {
      const known = this.find(subject, schema);
      if (known) return known;
      const level = this.state.level(subject);
      const faults = incompatibilities(schema.text, this.state.versions(subject), level);
      if (faults.length > 0) {
        throw new RegistryError(
          CODE.incompatible,
          `The schema is incompatible with '${subject}' at level ${level}: ${faults.join('; ')}`,
        );
      }
      await this.change({ kind: 'register', subject, version: this.state.nextVersion(subject), schema });
    }
  }
}
