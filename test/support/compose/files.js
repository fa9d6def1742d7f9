import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { findProgram } from '../../../dist/infra/programs.js';
import { ROOT } from '../processes.js';

/** A project as the real Compose resolves it, which takes no engine. */
export async function composeConfig(args, options) {
  const compose = await findProgram('docker-compose', 'docker-compose', () => {});
  const { stdout } = await execa(compose, [...args, 'config', '--format', 'json'], options);
  return JSON.parse(stdout.replaceAll('$$', '$'));
}

/** The Dockerfile's stages, each a list of `[instruction, rest]`. */
export function dockerfileStages() {
  const stages = [];
  const text = readFileSync(join(ROOT, 'infra/Dockerfile'), 'utf8').replaceAll('\\\n', '');
  for (const [, instruction, rest] of text.matchAll(/^([A-Z]+) (.*)/gm)) {
    if (instruction === 'FROM') stages.push([]);
    stages.at(-1).push([instruction, rest]);
  }
  return stages;
}

export const imageSettings = () => Object.fromEntries(dockerfileStages().at(-1));
