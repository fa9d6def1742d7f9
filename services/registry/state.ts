import type { Level, Schema } from './compatibility.ts';

/** The entries of the registry's topic. This is a stored format: add to it, but never change what an entry means. */
export type Change =
  | { kind: 'register'; subject: string; version: number; schema: Schema }
  | { kind: 'delete'; subject: string; versions: number[] }
  | { kind: 'level'; subject: string | null; level: Level | null };

export interface Version extends Schema {
  subject: string;
  version: number;
  id: number;
}

/** Every process applies the same entries in the same order, and so gives the same ids without a leader. */
export class RegistryState {
  /** By id, less one. A deleted version's schema stays, since events still need it. */
  readonly #schemas: Schema[] = [];
  readonly #ids = new Map<string, number>();
  readonly #subjects = new Map<string, { versions: Version[]; last: number }>();
  readonly #levels = new Map<string | null, Level>();

  apply(change: Change): void {
    if (change.kind === 'level') {
      if (change.level) this.#levels.set(change.subject, change.level);
      else this.#levels.delete(change.subject);
      return;
    }
    const entry = this.#subjects.get(change.subject) ?? { versions: [], last: 0 };
    if (change.kind === 'delete') {
      entry.versions = entry.versions.filter(({ version }) => !change.versions.includes(version));
      // Of two writers who checked against the same versions, the second loses and checks again.
    } else if (change.version === entry.last + 1) {
      const { subject, version, schema } = change;
      if (!this.#ids.has(schema.identity)) this.#ids.set(schema.identity, this.#schemas.push(schema));
      entry.versions.push({ ...schema, subject, version, id: this.#ids.get(schema.identity)! });
      entry.last = version;
    }
    this.#subjects.set(change.subject, entry);
  }

  schema(id: number): Schema | undefined {
    return this.#schemas[id - 1];
  }

  versions(subject: string): Version[] {
    return this.#subjects.get(subject)?.versions ?? [];
  }

  allVersions(): Version[] {
    return [...this.#subjects.keys()].sort().flatMap((subject) => this.versions(subject));
  }

  deletedVersions(subject: string): number[] {
    const kept = new Set(this.versions(subject).map(({ version }) => version));
    const given = Array.from({ length: this.nextVersion(subject) - 1 }, (_none, index) => index + 1);
    return given.filter((version) => !kept.has(version));
  }

  nextVersion(subject: string): number {
    return (this.#subjects.get(subject)?.last ?? 0) + 1;
  }

  ownLevel(subject: string | null): Level | undefined {
    return this.#levels.get(subject);
  }

  level(subject: string | null): Level {
    return this.#levels.get(subject) ?? this.#levels.get(null) ?? 'BACKWARD';
  }
}
