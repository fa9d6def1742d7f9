import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Writes a file that lives until the current test ends, and returns its path. */
export function scratchFile(name, content) {
  const folder = mkdtempSync(join(tmpdir(), 'milepost-file-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, name);
  writeFileSync(path, content);
  return path;
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
