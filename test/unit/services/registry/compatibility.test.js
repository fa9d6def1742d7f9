import { expect, test } from 'vitest';
import { incompatibilities, LEVELS, parseSchema } from '../../../../services/registry/compatibility.ts';

const record = (...fields) => JSON.stringify({ type: 'record', name: 'Note', fields });
const [none, required, optional] = [
  record(),
  record({ name: 'n', type: 'int' }),
  record({ name: 'n', type: 'int', default: 0 }),
];

test.each([
  ['a new required field', [none, required], ['NONE', 'FORWARD', 'FORWARD_TRANSITIVE']],
  ['a required field removed', [required, none], ['NONE', 'BACKWARD', 'BACKWARD_TRANSITIVE']],
  ['a new optional field', [none, optional], LEVELS],
  [
    'a default removed later',
    [none, optional, required],
    ['NONE', 'BACKWARD', 'FORWARD', 'FORWARD_TRANSITIVE', 'FULL'],
  ],
])('the levels that allow %s', (_change, texts, allowed) => {
  const earlier = texts.slice(0, -1).map((text, index) => ({ version: index + 1, text }));
  expect(LEVELS.filter((level) => incompatibilities(texts.at(-1), earlier, level).length === 0)).toEqual(
    allowed,
  );
});

test('spacing and the order of attributes make no new schema', () => {
  const reordered = '{ "fields": [], "name": "Note", "type": "record" }';
  expect(parseSchema({ schema: reordered }).identity).toBe(parseSchema({ schema: none }).identity);
});
