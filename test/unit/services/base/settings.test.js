import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { baseSettings, generalSettings, readSettings } from '../../../../services/base/settings.ts';
import { testFolder } from '../../../support/test-folder.js';

test('an empty value counts as none, and NAME_FILE gives NAME', () => {
  const path = join(testFolder(), 'password');
  writeFileSync(path, 'sesame\n');
  const settings = readSettings(generalSettings, { LOG_LEVEL: '', KAFKA_PASSWORD_FILE: path });
  expect(settings).toMatchObject({ LOG_LEVEL: 'info', KAFKA_PASSWORD: 'sesame' });
});

test('every bad setting is named, without its value', () => {
  const read = () => readSettings(baseSettings, { MONGODB_URI: 'sesame' });
  expect(read).toThrow(/KAFKA_BROKERS: it is not set\nMONGODB_URI: it must start/);
  expect(read).not.toThrow(/sesame/);
});
