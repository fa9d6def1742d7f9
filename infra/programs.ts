import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { installOnce } from './cache.ts';
import type { Report } from './keep-running.ts';

export interface ProgramOptions {
  /** The program on PATH is taken only if it runs with these arguments and its output matches. */
  check?: { args: string[]; output?: RegExp };
  /** What to tell a user to install by hand. */
  title?: string;
  signal?: AbortSignal;
}

/** A program is neither there nor can it be installed. */
export class MissingProgramError extends Error {}

const CONDA_INSTALLERS = ['micromamba', 'mamba', 'conda'];

/** The path of a program: from PATH if it is there and fit, else from conda-forge through the cache. */
export async function findProgram(
  name: string,
  condaSpec: string | string[],
  report: Report,
  { check, title = name, signal }: ProgramOptions = {},
): Promise<string> {
  const onPath = await which(name, { nothrow: true });
  if (onPath && (!check || (await passes(onPath, check)))) return onPath;

  const specs = [condaSpec].flat();
  const environment = await installOnce({
    name: specs.join('+').replace(/[^\w.+]+/g, '-'),
    title: `${title} from conda-forge`,
    report,
    signal,
    async command(folder) {
      const installers = await Promise.all(CONDA_INSTALLERS.map((each) => which(each, { nothrow: true })));
      const file = installers.find(Boolean);
      if (!file) {
        throw new MissingProgramError(
          `Milepost needs ${title}, and ${onPath ? `${onPath} does not fit` : `${name} is not on PATH`}. ` +
            'Install it, or install micromamba, mamba or conda and Milepost will fetch it by itself.',
        );
      }
      return {
        file,
        args: ['create', '-y', '-p', folder, '--override-channels', '-c', 'conda-forge', ...specs],
      };
    },
  });
  return join(environment, 'bin', name);
}

export async function passes(
  program: string,
  { args, output }: NonNullable<ProgramOptions['check']>,
): Promise<boolean> {
  const { failed, all } = await execa(program, args, { all: true, reject: false, timeout: 30_000 });
  return !failed && (output?.test(all) ?? true);
}
