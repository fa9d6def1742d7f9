import { expect, test } from 'vitest';
import { fileContains, readWholeLines, splitLines } from '../../../../../services/base/files/text-file.ts';
import { collect, scratchFile } from './scratch-file.js';

const BLOCK = 64 * 1024;

test.each([1, 2, 3, 4])(
  'a line end or a letter %i bytes before the end of a block stays whole',
  async (gap) => {
    const lines = ['x'.repeat(BLOCK - gap), 'é', 'last'];
    const blocks = await collect(readWholeLines(scratchFile('lines.txt', lines.join('\r\n'))));
    expect(blocks.flatMap(({ text }) => splitLines(text))).toEqual(lines);
  },
);

test.each([0, 1, 2, 255, 256, 257, 512, 513])(
  'a search sees across blocks, %i before the end',
  async (gap) => {
    const path = scratchFile('text.txt', `${'.'.repeat(BLOCK - gap)}abc${'.'.repeat(BLOCK)}z`);
    expect(await fileContains(path, /abc/)).toBe(true);
    expect(await fileContains(path, /z/)).toBe(true);
    expect(await fileContains(path, /(?<!a)b|b(?!c)/)).toBe(false);
  },
);
