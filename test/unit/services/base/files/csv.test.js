import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { csvRowReader } from '../../../../../services/base/files/csv-rows.ts';
import { openCsv } from '../../../../../services/base/files/csv-table.ts';
import { csvStream } from '../../../../../services/base/files/csv-writer.ts';
import { collect, scratchFile } from './scratch-file.js';

async function read(content) {
  const table = await openCsv(scratchFile('people.csv', content), (name) => ['id', 'name'].includes(name));
  const rows = (await collect(table.read())).flatMap((chunk) => chunk.rows);
  return { header: table.header, rows, cells: rows.map((row) => row.cells) };
}
const write = async (rows) => (await collect(csvStream(['id', 'name'], [rows]))).join('');

describe('reading', () => {
  test.each(
    Object.entries({
      commas: 'id,name\n1,Ann\n2,Bo\n',
      semicolons: 'id;name\n1;Ann\n2;Bo',
      tabs: 'id\tname\n1\tAnn\n2\t"Bo"\n',
      pipes: 'id|name\n1|Ann\n2|Bo\n',
      'a byte-order mark': '\uFEFF"id",name\n1,Ann\n2,Bo\n',
      'a sep= line': 'sep=:\r\nid:name\r\n1:Ann\r\n2:Bo\r\n',
      'title rows': 'Staff, by id\nMade,2024-01-01\n\nid;name\n1;Ann\n2;Bo\n',
      'empty rows': 'id,name\n\n1,Ann\n  \n,\n2,Bo\n,\n',
      'mixed line ends': 'id,name\r1,Ann\r\n2,Bo\n',
      'spaces around values': 'id , name\n 1, "Ann" \n2 , Bo\n',
    }),
  )('reads a table with %s', async (_, content) => {
    const { header, cells } = await read(content);
    expect([header, ...cells].map((row) => row.join())).toEqual(['id,name', '1,Ann', '2,Bo']);
  });

  test('finds no header in a file that starts with data', async () => {
    const { header, cells } = await read('1,5;2,5;Ann\n3,5;4,5;Bo\n');
    expect(header).toBeUndefined();
    expect(cells[0]).toEqual(['1,5', '2,5', 'Ann']);
  });

  test('counts lines through empty rows and values with line breaks', async () => {
    const { rows } = await read('id,name\r\n\r\n1,"a\r\nb\nc"\r\n2,Bo\r\n');
    expect(rows.map(({ line }) => line)).toEqual([3, 6]);
  });

  test.each(['2,"Bo', '2,"Big" Bo', '2,Bo,Smith'])('loses only the broken row %s', async (broken) => {
    const { rows } = await read(`id,name\n1,Ann\n${broken}\n3,5" Cy\n4,"Di"\n`);
    expect(rows.filter((row) => row.problem).map(({ line }) => line)).toEqual([3]);
    expect(rows.filter((row) => !row.problem).map(({ cells }) => cells[1])).toEqual(['Ann', '5" Cy', 'Di']);
  });

  test('gives the same rows wherever the blocks are cut', () => {
    const lines = ['1,"a\n', 'b"\n', '2,c\n', '\n', '3,"open\n', '4,"d"\n', '5,e'];
    const whole = csvRowReader(',')(lines.join(''), true);
    const reader = csvRowReader(',');
    expect(lines.flatMap((line, i) => reader(line, i === lines.length - 1))).toEqual(whole);
    expect(whole.map(({ line }) => line)).toEqual([1, 3, 5, 6, 7]);
  });

  test.each([',', '\t'])('splitting at %j agrees with parsing', (separator) => {
    const line = fc.string({ unit: fc.constantFrom(separator, '"a"', '" "', '""', 'b', 'c"', ' ') });
    // An escaped quote in the same block takes it off the fast path.
    const property = fc.property(line, (text) => {
      const parsed = csvRowReader(separator)(`${text}\n"x""y"`, true).slice(0, -1);
      expect(csvRowReader(separator)(text, true)).toEqual(parsed);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  test('refuses bytes that are not UTF-8', async () => {
    await expect(read(Buffer.from('id,name\n1,Zoë\n', 'latin1'))).rejects.toThrow(/people\.csv .*UTF-8/);
  });
});

describe('writing', () => {
  test('guards formulas, and leaves numbers and other text alone', async () => {
    const rows = [
      ['=1+1', -97.7],
      ['@a', '-b'],
      ["'c", null],
      [' =d', 'e;=f'],
    ];
    expect(await write(rows)).toBe(`id,name\n'=1+1,-97.7\n'@a,'-b\n'c,\n' =d,"e;=f"\n`);
  });

  test('any text reads back as it was written', async () => {
    const text = fc.string({ unit: fc.constantFrom(...`'"=-+@,;| \t\r\n\0\u00A0\uFEFFa7é`), maxLength: 6 });
    const rows = fc.sample(fc.tuple(text, text), { seed: 1, numRuns: 20_000 }).filter(([a, b]) => a || b);
    expect((await read(await write(rows))).cells).toEqual(rows);
  });
});
