import { cpus, totalmem } from 'node:os';

const NAMES = [
  'history',
  'ingest',
  'stages',
  'courier',
  'leads',
  'fleet',
  'latency',
  'sdk',
  'import',
  'interfaces',
];

const [asked] = process.argv.slice(2);
if (asked !== 'all' && !NAMES.includes(asked)) {
  console.error(`Usage: npm run bench -- NAME, where NAME is all or one of ${NAMES.join(', ')}.`);
  process.exit(2);
}

console.error(
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`,
);
for (const name of asked === 'all' ? NAMES : [asked]) {
  const { default: benchmark } = await import(`./${name}.js`);
  const cleanups = [];
  let result;
  try {
    result = await benchmark((cleanup) => cleanups.push(cleanup));
  } finally {
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
  console.log(JSON.stringify({ name, ...result }));
}
