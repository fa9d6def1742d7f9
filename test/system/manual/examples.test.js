import { inject, test } from 'vitest';
import { attach } from '../../support/instance.js';
import { examplesOf, runExamples } from '../../support/manual/examples.js';
import { APART, GIVEN } from '../../support/manual/given.js';
import { pageAt, pages } from '../../support/manual/pages.js';

const paths = pages.filter((page) => examplesOf(page).length > 0).map(({ path }) => path);

test.each(paths.filter((path) => !APART.includes(path)))('the examples of %s work', (path) =>
  runExamples(pageAt(path), attach(inject('dataDir')), GIVEN[path]),
);
