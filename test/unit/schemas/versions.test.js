import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import avro from 'avsc';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { toTypeScript } from '../../../schemas/typescript.ts';
import { readSchemaVersions } from '../../../schemas/versions.ts';

// Add a fingerprint when a version is released, and never change one.
const RELEASED = {
  AdStats: ['e39d9b9d520c38c1'],
  Delivery: ['0c088df1028a6b2f'],
  FleetEvent: ['65efbfef13b01d38'],
  Lead: ['bd1bb4739f6a9cbe'],
  LocationReport: ['803fe317578c9998'],
  Message: ['150cbeb6b2040132'],
  ReceivedLead: ['dfc7735c19ef99f7'],
  Webhook: ['962558290edc8b68'],
};
const schemas = readSchemaVersions();

test.each([...schemas])('every version of %s reads every other', (_name, versions) => {
  const types = versions.map((schema) => avro.Type.forSchema(schema));
  for (const reader of types)
    for (const writer of types) expect(() => reader.createResolver(writer)).not.toThrow();
});

test.each(Object.entries(RELEASED))('no released version of %s is edited', (name, released) => {
  const fingerprints = schemas.get(name).map((schema) => hash('sha256', JSON.stringify(schema)).slice(0, 16));
  expect(fingerprints.slice(0, released.length)).toEqual(released);
});

test('generated.ts is what "npm run generate" writes', async () => {
  const filepath = 'schemas/generated.ts';
  const source = toTypeScript([...schemas.values()].map((versions) => versions.at(-1)));
  expect(readFileSync(filepath, 'utf8')).toBe(
    await format(source, { ...(await resolveConfig(filepath)), filepath }),
  );
});
