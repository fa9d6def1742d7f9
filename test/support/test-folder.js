import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that is removed after the test. Its name is awkward on purpose. */
export function testFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'milepost dätä, '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
