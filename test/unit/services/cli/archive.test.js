import { randomBytes } from 'node:crypto';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { readArchive, writeArchive } from '../../../../services/cli/backup/archive.ts';
import { scratchFolder } from '../../../support/instance.js';

const never = new AbortController().signal;
let folder, path;
beforeEach(async () => (path = join((folder = await scratchFolder()), 'backup.gz')));
afterEach(() => rm(folder, { recursive: true }));

async function read(bytes) {
  if (bytes) await writeFile(path, bytes);
  const parts = [];
  for await (const part of readArchive(path)) parts.push(part);
  return parts;
}
async function sample() {
  await writeArchive(path, never, (add) => add({ kind: 'one' }, Buffer.from('body')));
  return readFile(path);
}

test('gives back parts of any size', async () => {
  const bodies = [0, 1, 3 * 2 ** 20, 7].map((size) => randomBytes(size));
  await writeArchive(path, never, async (add) => {
    for (const [index, body] of bodies.entries()) await add({ index }, body);
  });
  expect((await read()).map(({ head, body }) => body.equals(bodies[head.index]))).toEqual([
    true,
    true,
    true,
    true,
  ]);
});

test('refuses a file that is cut anywhere, before or after it was compressed', async () => {
  const whole = await sample();
  const plain = gunzipSync(whole);
  for (let length = 0; length < whole.length; length++)
    await expect(read(whole.subarray(0, length))).rejects.toThrow('cut short');
  for (let length = 'milepost-backup 1\n'.length; length < plain.length; length++)
    await expect(read(gzipSync(plain.subarray(0, length)))).rejects.toThrow('cut short');
});

test('refuses a changed byte, another format, another file and a missing one', async () => {
  const whole = await sample();
  const plain = gunzipSync(whole).toString('latin1');
  const stored = gzipSync(Buffer.from(plain, 'latin1'), { level: 0 });
  stored[stored.indexOf('body')]++;
  await expect(read(stored)).rejects.toThrow('damaged');
  await expect(read(Buffer.concat([whole, whole]))).rejects.toThrow('damaged');
  await expect(read(gzipSync(plain.replace('backup 1', 'backup 12')))).rejects.toThrow('another format');
  for (const other of [Buffer.from('truck,at,lat,lon\n'), gzipSync('truck,at,lat,lon\n')])
    await expect(read(other)).rejects.toThrow('not a Milepost backup');
  await rm(path);
  await expect(read()).rejects.toThrow('Cannot read');
});

test('leaves no file when it fails, is stopped, or cannot write', async () => {
  const endless = async (add) => {
    for (;;) await add({}, randomBytes(2 ** 20));
  };
  await expect(writeArchive(path, never, () => Promise.reject(new Error('no store')))).rejects.toThrow(
    'no store',
  );
  await expect(writeArchive(path, AbortSignal.timeout(50), endless)).rejects.toThrow('aborted');
  await expect(writeArchive(join(folder, 'missing', 'backup.gz'), never, endless)).rejects.toThrow('ENOENT');
  expect(await readdir(folder)).toEqual([]);
});
