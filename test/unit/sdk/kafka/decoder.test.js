import avro from 'avsc';
import { describe, expect, test } from 'vitest';
import { EventDecoder } from '../../../../sdk/kafka/decoder.ts';
import { FetchedRecord } from '../../../../sdk/kafka/record.ts';

const schemaOf = (fields) => JSON.stringify({ type: 'record', name: 'Event', fields });

async function decode(bytes, writer, reader) {
  const value = Buffer.concat([Buffer.from([0, 0, 0, 0, 1]), bytes]);
  const record = FetchedRecord.of({ offset: 0, timestamp: 0, key: null, value, headers: [] });
  const decoder = new EventDecoder({ schemaOf: async () => writer }, reader);
  await decoder.prepare(record);
  return decoder.decode(record);
}

describe.each([
  ['boolean', true],
  ['int', 7],
  ['long', 7],
  ['float', 0.5],
  ['double', 0.5],
  ['string', 'a'],
  [{ type: 'enum', name: 'Kind', symbols: ['a'] }, 'a'],
  [{ type: 'fixed', name: 'Code', size: 1 }, Buffer.from('a')],
])('a list of %j', (items, item) => {
  const schema = schemaOf([{ name: 'list', type: { type: 'array', items } }]);

  test('is read, or skipped by a reader that lacks it', async () => {
    const bytes = avro.Type.forSchema(JSON.parse(schema)).toBuffer({ list: [item, item] });
    expect(await decode(bytes, schema, schema)).toEqual({ list: [item, item] });
    expect(await decode(bytes, schema, schemaOf([]))).toEqual({});
  });

  test('that claims four billion items is refused at once', async () => {
    const bytes = avro.Type.forSchema('long').toBuffer(4e9);
    for (const reader of [schema, schemaOf([])])
      await expect(decode(bytes, schema, reader)).rejects.toThrow(/ends too early/);
  });
});
