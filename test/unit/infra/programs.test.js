import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { findProgram } from '../../../infra/programs.ts';
import { scratchFolder } from '../../support/local-stores.js';

let dir;
beforeEach(() => {
  dir = scratchFolder();
  vi.stubEnv('PATH', dir);
  vi.stubEnv('XDG_CACHE_HOME', dir);
});
afterEach(() => vi.unstubAllEnvs());

const program = (name, script) =>
  writeFileSync(join(dir, name), `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`, { mode: 0o755 });
// Called as `conda create -y -p FOLDER …`.
const INSTALL = 'echo "$*" >> "$XDG_CACHE_HOME/calls"; mkdir -p "$4/bin"; touch "$4/bin/tool"';
const check = { args: ['--version'], output: /v8/ };
const find = (report = () => {}, signal) =>
  findProgram('tool', 'tool=8', report, { title: 'Tool 8', check, signal });

test('takes a fit program from PATH', async () => {
  program('tool', 'echo v8');
  expect(await find()).toBe(join(dir, 'tool'));
});

test('installs what is too old, once, however many starts race', async () => {
  program('tool', 'echo v7');
  program('conda', INSTALL);
  const report = vi.fn();
  const found = await Promise.all([find(report), find(report), find(report)]);
  expect(found).toEqual(Array(3).fill(join(dir, 'milepost/tool-8/bin/tool')));
  expect(readFileSync(join(dir, 'calls'), 'utf8')).toMatch(/^create .* -c conda-forge tool=8\n$/);
  expect(report).toHaveBeenCalledWith(expect.stringContaining('Installing Tool 8 from conda-forge'));
});

test('a failed installation says why, and the next start makes it anew', async () => {
  program('mamba', 'mkdir -p "$4"; touch "$4/half"; echo "no space left" >&2; exit 1');
  await expect(find()).rejects.toThrow(/Could not install Tool 8[^]*no space left/);
  program('mamba', INSTALL);
  expect(existsSync(await find())).toBe(true);
  expect(existsSync(join(dir, 'milepost/tool-8/half'))).toBe(false);
});

test('an abort ends the installer', async () => {
  program('micromamba', 'touch "$XDG_CACHE_HOME/started"; exec sleep 600');
  const abort = new AbortController();
  const finding = find(undefined, abort.signal);
  await expect.poll(() => existsSync(join(dir, 'started')), { timeout: 20_000 }).toBe(true);
  abort.abort(new Error('interrupted'));
  await expect(finding).rejects.toThrow('interrupted');
});

test('without an installer, says what to install', async () => {
  await expect(find()).rejects.toThrow(/needs Tool 8, and tool is not on PATH.*micromamba, mamba or conda/);
});
