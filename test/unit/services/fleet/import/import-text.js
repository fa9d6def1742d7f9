import { openPositionFile } from '../../../../../services/fleet/import/read-positions.ts';
import { collect, scratchFile } from '../../base/files/scratch-file.js';

export const open = (content, options = {}, name = 'trips.csv') =>
  openPositionFile(scratchFile(name, content), options);

/** Imports a text, and gives its positions as flat objects. */
export async function importText(content, options, name) {
  const file = await open(content, options, name);
  const chunks = await collect(file.chunks);
  return {
    points: chunks.flatMap(({ positions }) => positions).map(({ fix, ...row }) => ({ ...row, ...fix })),
    rejected: chunks.flatMap(({ rejected }) => rejected),
    notes: file.notes.join('\n'),
  };
}
