import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import GithubSlugger from 'github-slugger';
import { marked } from 'marked';
import { ROOT } from '../processes.js';

export const read = (path) => readFileSync(join(ROOT, path), 'utf8');

/** The paths, from the root, of the files under a folder whose names end so. */
export const filesUnder = (folder, ending) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name))
    .sort();

function readPage(path) {
  const text = read(path);
  const tokens = [];
  marked.walkTokens(marked.lexer(text), (token) => void tokens.push(token));
  const all = (...types) => tokens.filter(({ type }) => types.includes(type));
  const slugger = new GithubSlugger();
  return {
    path,
    blocks: all('code').map(({ lang = '', text }) => {
      const [language, mark] = lang.split(' ');
      return { language, mark, text };
    }),
    spans: all('codespan').map(({ text }) => text),
    links: all('link', 'image').map(({ href }) => href),
    anchors: [
      ...all('heading').map((heading) => slugger.slug(heading.text)),
      ...[...text.matchAll(/<a id="(.+?)">/g)].map(([, id]) => id),
    ],
    rows: all('table').flatMap(({ rows }) => rows.map((cells) => cells.map((cell) => cell.text))),
  };
}

export const pages = ['README.md', 'services/console/README.md', ...filesUnder('docs', '.md')].map(readPage);

export const pageAt = (path) => pages.find((page) => page.path === path);

/** Every line of shell and every span of code, each with its page. */
export const snippets = pages.flatMap(({ path, blocks, spans }) =>
  blocks
    .filter(({ language }) => language === 'sh')
    .flatMap(({ text }) => text.replaceAll('\\\n', '').split('\n'))
    .concat(spans)
    .map((text) => ({ path, text })),
);

/** Each match of a pattern in the snippets, with the place that a failure should name. */
export const mentions = (pattern) =>
  snippets.flatMap(({ path, text }) =>
    [...text.matchAll(pattern)].map((match) => ({ match, where: `${path}: ${match[0]}` })),
  );

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const UNITS = {
  second: SECOND,
  minute: MINUTE,
  hour: HOUR,
  day: DAY,
  MB: 1e6,
  KiB: 2 ** 10,
  MiB: 2 ** 20,
  km: 1000,
};
const FIGURE = new RegExp(`(\\d[\\d,]*)(?: (${Object.keys(UNITS).join('|')}))?`, 'g');

/** The figures in a row of docs/limits.md, with times in milliseconds, sizes in bytes and lengths in metres. */
export function figuresOf(what) {
  const [, limit = '', , movedBy = ''] = pageAt('docs/limits.md').rows.find(([name]) => name === what) ?? [];
  return [...`${limit} ${movedBy}`.matchAll(FIGURE)].map(
    ([, digits, unit]) => Number(digits.replaceAll(',', '')) * (UNITS[unit] ?? 1),
  );
}
