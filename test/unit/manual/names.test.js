import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { programFor } from '../../../services/cli/program.ts';
import { redirect } from '../../support/manual/examples.js';
import { filesUnder, mentions, pageAt, pages, read } from '../../support/manual/pages.js';
import { ROOT } from '../../support/processes.js';

/** Expects that the manual names some such things, and that each is real. */
function expectReal(named, isReal) {
  expect(named).not.toEqual([]);
  expect(named.filter(({ match }) => !isReal(...match.slice(1))).map(({ where }) => where)).toEqual([]);
}

describe('links', () => {
  const links = pages.flatMap(({ path, links }) =>
    links
      .filter((href) => !/^https?:/.test(href))
      .map((href) => {
        const [file, anchor] = href.split('#');
        return { where: `${path}: ${href}`, path, target: file ? join(dirname(path), file) : path, anchor };
      }),
  );

  test('each leads to a file, and to a heading in it', () => {
    const broken = links.filter(({ target, anchor }) =>
      anchor ? !pageAt(target)?.anchors.includes(anchor) : !existsSync(join(ROOT, target)),
    );
    expect(links.length).toBeGreaterThan(100);
    expect(broken.map(({ where }) => where)).toEqual([]);
  });

  test('the README has one to every page', () => {
    const listed = links.filter(({ path }) => path === 'README.md').map(({ target }) => target);
    expect(filesUnder('docs', '.md').filter((path) => !listed.includes(path))).toEqual([]);
  });
});

describe('commands', async () => {
  const program = await programFor();
  const below = (command) => [command, ...command.commands.flatMap(below)];
  const flagsOf = (command) => ['--help', ...command.options.map(({ long }) => long)];

  function isCommand(line) {
    const words = line
      .replace(/"[^"]*"/g, 'TEXT')
      .trim()
      .split(/ +/);
    let command = program;
    while (command.commands.length > 0 && /^[a-z]/.test(words[0] ?? '')) {
      const name = words.shift();
      command = command.commands.find((each) => each.name() === name);
      if (!command) return false;
    }
    return words.every((word) => !word.startsWith('--') || flagsOf(command).includes(word));
  }

  test('those in the manual are real, with their flags', () => {
    expectReal(mentions(/(?<![\w./:=-])milepost ([a-z][^#&|>]*)/g), isCommand);
    expectReal(mentions(/^((?:groups|dlq|rebuild) .*)/g), isCommand);
  });

  test('a flag that stands alone is one of theirs', () => {
    const others = ['--max-http-header-size'];
    expectReal(mentions(/^(--[a-z-]+)/g), (flag) =>
      [...others, ...below(program).flatMap(flagsOf)].includes(flag),
    );
  });

  test('the table of commands has them all', () => {
    const listed = pageAt('docs/running.md').rows.flatMap(([first]) => first.split(', '));
    expect(
      program.commands.map((each) => `\`${each.name()}\``).filter((name) => !listed.includes(name)),
    ).toEqual([]);
  });

  test("npm's scripts and the files that it names are real", () => {
    const { scripts } = JSON.parse(read('package.json'));
    expectReal(mentions(/npm run ([\w:]+)/g), (name) => name in scripts);
    expectReal(mentions(/(?<=^| )((?:test|services|sdk|infra|schemas)\/[a-z\d/.-]+)(?= |$)/g), (path) =>
      existsSync(join(ROOT, path)),
    );
  });
});

describe('settings', () => {
  const namesIn = (paths, pattern) =>
    paths.flatMap((path) => [...read(path).matchAll(pattern)].map(([, name]) => name));
  const readers = filesUnder('services', '.ts').filter((path) => read(path).includes('readSettings'));
  const settings = [
    ...namesIn(readers, /(?:^ +|\{ )([A-Z]+_[A-Z_]+): /gm),
    ...namesIn(['docker-compose.yml'], /\$\{([A-Z_]+):-/g),
  ];

  test('each is in a table of the manual', () => {
    const tables = pages.flatMap(({ rows }) => rows).join();
    expect(settings.length).toBeGreaterThan(40);
    expect(settings.filter((name) => !tables.includes(`\`${name}\``))).toEqual([]);
  });

  test('each variable in the manual is read somewhere', () => {
    const sources = [
      ...filesUnder('services', '.ts'),
      ...filesUnder('infra', '.ts'),
      ...filesUnder('test', '.js'),
    ];
    const known = new Set(
      namesIn([...sources, 'docker-compose.yml', 'infra/stores.compose.yml'], /\b([A-Z]+_[A-Z_]+)\b/g),
    );
    expectReal(
      mentions(
        /\b((?:MILEPOST|KAFKA|MONGODB|SCHEMA|SMTP|MAIL|SMS|FCM|TWILIO|PUSH|API|LOG)_[A-Z_]+?)(?:_FILE)?\b/g,
      ),
      (name) => known.has(name),
    );
  });
});

describe('an example', () => {
  const own = { url: 'http://127.0.0.1:1', outside: 'http://127.0.0.1:2', tenant: 't', dataDir: '/d' };

  test("is pointed at the test's own servers", () => {
    expect(redirect('http://127.0.0.1:8080/v1 https://crm.example.com/leads a@example.com', own)).toBe(
      'http://127.0.0.1:1/v1 http://127.0.0.1:2/leads a@example.com',
    );
  });

  test.each(['http://127.0.0.1:9092', 'https://example.org/x', 'kafka.example.com:9093', 'localhost:8080'])(
    'that names %s is refused',
    (address) => expect(() => redirect(`curl ${address}`, own)).toThrow('would reach'),
  );
});
