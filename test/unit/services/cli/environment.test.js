import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { baseSettings, readSettings } from '../../../../services/base/settings.ts';
import { environmentOf } from '../../../../services/cli/environment.ts';
import { testFolder } from '../../../support/test-folder.js';

const [OWN, GIVEN] = ['a', 'b'].map((letter) => letter.repeat(32));
const url = 'http://127.0.0.1:8080';

afterEach(() => vi.unstubAllEnvs());

/** The environment of a process that joins a data folder, from a shell with a secret and a password in files. */
async function joining({ demo }) {
  const folder = testFolder();
  const files = {
    'instance.json': JSON.stringify({ secret: OWN, demo }),
    'connection.json': JSON.stringify({
      ...{ url, adminKey: OWN, schemaRegistryUrl: `${url}/registry` },
      ...{ kafkaBrokers: ['127.0.0.1:9092'], mongodbUri: 'mongodb://127.0.0.1' },
    }),
    given: GIVEN,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  for (const name of ['MILEPOST_SECRET_FILE', 'KAFKA_PASSWORD_FILE']) vi.stubEnv(name, join(folder, 'given'));
  vi.stubEnv('SMTP_URL', 'smtp://mail.example.com');
  const env = { ...process.env, ...(await environmentOf(folder)) };
  return { ...env, ...readSettings(baseSettings, env) };
}

test("a secret in a file counts, and another cluster's password in a file does not", async () => {
  expect(await joining({ demo: false })).toMatchObject({
    MILEPOST_SECRET: GIVEN,
    KAFKA_PASSWORD: undefined,
    SMTP_URL: 'smtp://mail.example.com',
  });
});

test('a process that joins a demo ignores real providers, as the demo does', async () => {
  expect(await joining({ demo: true })).toMatchObject({ MILEPOST_SECRET: OWN, SMTP_URL: '' });
});
