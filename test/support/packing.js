import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from './processes.js';

/** Packs the present build. Building again would take it away from under running instances. */
export async function pack(folder) {
  const { stdout } = await execa('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], {
    cwd: ROOT,
  });
  return join(folder, stdout.split('\n').at(-1));
}

/** Installs packages into a project, which is made if need be. Gives the path of its `milepost` command. */
export async function installInto(cwd, ...packages) {
  await mkdir(cwd, { recursive: true });
  if (!existsSync(join(cwd, 'package.json'))) await writeFile(join(cwd, 'package.json'), '{"type":"module"}');
  await execa('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', ...packages], { cwd });
  return join(cwd, 'node_modules', '.bin', 'milepost');
}
