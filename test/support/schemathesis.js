import { join } from 'node:path';
import { installOnce } from '../../infra/cache.ts';
import { findProgram } from '../../infra/programs.ts';

const VERSION = '4.32.5';
const INSTALL = `"$0" -m venv "$1" && "$1/bin/pip" install --quiet schemathesis==${VERSION}`;

/** The program, from a virtual environment of its own in the user's cache. */
export async function findSchemathesis() {
  const check = { args: ['-c', 'import ensurepip, sys; assert sys.version_info >= (3, 10)'] };
  const python = await findProgram('python3', 'python', console.error, { check });
  const folder = await installOnce({
    name: `schemathesis-${VERSION}`,
    title: 'Schemathesis',
    report: console.error,
    command: async (folder) => ({ file: 'sh', args: ['-c', INSTALL, python, folder] }),
  });
  return join(folder, 'bin', 'schemathesis');
}
