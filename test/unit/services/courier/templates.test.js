import { expect, test } from 'vitest';
import { compile } from '../../../../services/courier/messages/templates.ts';

const render = (parts) =>
  compile({ subject: 'Gate', text: 'Hello', html: null, ...parts })({
    _id: 't/7',
    name: '<b>\r\nBcc: x',
    tags: ['<i>'],
  });

test('values are escaped in HTML, plain in text, and one line in a subject', () => {
  expect(render({ subject: '{{ name }}', text: '{{ name }}', html: '<p>{{ name }}' })).toEqual({
    subject: '<b> Bcc: x',
    text: '<b>\r\nBcc: x',
    html: '<p>&lt;b&gt;\r\nBcc: x',
  });
});

test.each(['{{ tags }}', '{{ tags | json }}', '{{ name | default: "x" }}'])('%s is escaped', (html) => {
  expect(render({ html }).html).toContain('&lt;');
});

test('a literal text is left alone', () => {
  expect(render({ text: '{{ oops', literal: true }).text).toBe('{{ oops');
});

test.each([
  ['{% include "other" %}', /not found/],
  ['{% render "other" %}', /not found/],
  ['{% layout "other" %}', /not found/],
  ['{% liquid echo name %}', /not found/],
  ['{{ name | raw }}', /undefined filter/],
  ['{{ nmae }}', /no field "nmae"/],
  ['{% for a in (1..999999999) %}x{% endfor %}', /limit/],
  ['{% assign r = (1..9999) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}', /limit/],
  [`{% for a in (1..200) %}${'x'.repeat(9999)}{% endfor %}`, /too long|limit/],
])('template %# is refused', (text, reason) => expect(() => render({ text })).toThrow(reason));
