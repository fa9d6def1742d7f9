import type { Client, SchemaVersion } from '../../../sdk/index.ts';
import type { Platform } from '../../base/job.ts';
import { Registry } from '../../registry/registry.ts';

/** The instance's schemas in the order of their ids, in which an empty registry gives the same ids again. */
export async function listSchemas({ client, settings }: Platform): Promise<SchemaVersion[]> {
  const versions: SchemaVersion[] = [];
  if (settings.SCHEMA_REGISTRY_URL) {
    const { schemas } = client;
    for (const subject of (await schemas.subjects()).filter((each) => each.startsWith(settings.KAFKA_PREFIX)))
      for (const version of await schemas.versions(subject))
        versions.push(await schemas.version(subject, version));
  } else {
    for (const { subject, version, id, text } of (await Registry.open(client)).state.allVersions())
      versions.push({ subject, version, id, schema: text });
  }
  return versions.sort((one, other) => one.id - other.id);
}

/** Events, dead letters and parked events name their schema by its id, so any other id would garble them. */
export async function registerUnderSameIds({ schemas }: Client, versions: SchemaVersion[]): Promise<void> {
  for (const { subject, version, id, schema } of versions) {
    const given = await schemas.register(subject, schema);
    if (given !== id)
      throw new Error(
        `The registry gives version ${version} of ${subject} the id ${given}, and the backup's events need ${id}. ` +
          'Import the schemas that "milepost restore FILE --check --json" lists under their ids, and restore again.',
      );
  }
}
