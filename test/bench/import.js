import assert from 'node:assert/strict';
import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { finished, pipeline } from 'node:stream/promises';
import { parse } from 'csv-parse';
import { connect, topics } from 'milepost';
import { startInstance } from '../support/instance.js';
import { milepost } from '../support/processes.js';
import { drives } from './drives.js';
import { median, note, ratio, secondsOf } from './measure.js';

const TRUCKS = 10_000;
const ROWS = 1_000_000;
const RUNS = 3;
const TELL_PEAK = "process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))";
const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(TELL_PEAK)}`;

function* csvOf(rows) {
  yield 'truck,at,lat,lon,speed,heading\n';
  for (const round of drives({ trucks: TRUCKS, slots: rows / TRUCKS })) {
    yield round
      .map(
        ({ truck, at, lat, lon, speed, heading }) =>
          `${[truck, new Date(at).toISOString(), lat, lon, speed, heading]}\n`,
      )
      .join('');
  }
}

export default async function importing(defer) {
  const instance = await startInstance({ args: ['--run', 'api'] });
  defer(instance.remove);
  const client = connect(instance.connection);
  defer(() => client.close());
  const path = join(instance.dataDir, 'positions.csv');

  async function parseAlone() {
    const parser = createReadStream(path).pipe(parse());
    const seconds = await secondsOf(() => finished(parser.resume()));
    assert.equal(parser.info.records, ROWS + 1);
    return note('csv-parse alone', ROWS / seconds, 'rows/s');
  }

  const readUpTo = [];
  async function newFixesInKafka() {
    let fixes = 0;
    for await (const reports of client.read(topics.locations, { from: [...readUpTo] })) {
      for (const { event } of reports) fixes += event.fixes.length;
      readUpTo[reports[0].partition] = reports.at(-1).offset + 1;
    }
    return fixes;
  }

  /** The whole command, from its start until Kafka has acknowledged the last row. */
  async function importFile(label, rows, overHttp = false) {
    const { name, key } = await instance.tenant();
    const [flags, env] = overHttp
      ? [[], { MILEPOST_URL: instance.url, MILEPOST_KEY: key }]
      : [['--tenant', name, '--data', instance.dataDir], {}];
    const { stdout, stderr, durationMs } = await milepost(['import', path, '--json', ...flags], {
      env: { ...env, NODE_OPTIONS },
    });
    assert.equal(JSON.parse(stdout).accepted, rows, stderr);
    assert.equal(await newFixesInKafka(), rows);
    return {
      rate: note(label, (1000 * rows) / durationMs, 'rows/s'),
      peakMb: note(label, (1024 * /peak (\d+)/.exec(stderr)[1]) / 1e6, 'MB'),
    };
  }

  await pipeline(csvOf(ROWS), createWriteStream(path));
  const [parsing, imports] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    parsing.push(await parseAlone());
    imports.push(await importFile('Milepost', ROWS));
  }
  const overHttp = await importFile('Milepost, over HTTP', ROWS, true);
  await pipeline(csvOf(10 * ROWS), createWriteStream(path));
  const figures = {
    parse: median(parsing),
    rate: median(imports.map(({ rate }) => rate)),
    peakMb: median(imports.map(({ peakMb }) => peakMb)),
    overHttp,
    large: await importFile('Milepost, ten times the rows', 10 * ROWS),
  };
  return {
    ratios: {
      parse: ratio(figures.rate / figures.parse, 0.6),
      memory: ratio(figures.peakMb / figures.large.peakMb, 1),
    },
    figures,
  };
}
