import { expect, test } from 'vitest';
import { readResetFlags } from '../../../../services/cli/reset-flags.ts';
import { scratchFile } from '../base/files/scratch-file.js';

const read = async (text) => readResetFlags({ fromFile: await scratchFile('offsets.csv', text) });

test.each(['t,1,7\n', 't,1,7,\n', 'group,t,1,7\n', 'Offset;Topic;Partition\r\n7;t;1\r\n'])(
  'offsets are read from %j',
  async (text) => {
    expect((await read(text)).target.positions).toEqual([{ topic: 't', partition: 1, offset: 7 }]);
  },
);

test('a row without its offset is refused by its line', async () => {
  await expect(read('t,0,7\nt,1,\n')).rejects.toThrow(/line 2/);
});
