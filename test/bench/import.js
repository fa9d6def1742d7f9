import assert from 'node:assert/strict';
import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { finished, pipeline } from 'node:stream/promises';
import { parse } from 'csv-parse';
import { startInstance } from '../support/instance.js';
import { drives } from './drives.js';
import { median, note, ratio, secondsOf, watchMemory } from './measure.js';

const TRUCKS = 10_000;
const ROWS = 1_000_000;
const RUNS = 3;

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
  const path = join(instance.dataDir, 'positions.csv');

  async function parseAlone() {
    const parser = createReadStream(path).pipe(parse());
    const seconds = await secondsOf(() => finished(parser.resume()));
    assert.equal(parser.info.records, ROWS + 1);
    return note('csv-parse alone', ROWS / seconds, 'rows/s');
  }

  /** The whole command, from its start until Kafka has acknowledged the last row. */
  async function importFile(rows) {
    const command = instance.cli('import', path, '--tenant', (await instance.tenant()).name, '--json');
    const peakMemory = watchMemory([command.pid]);
    const seconds = await secondsOf(() => command);
    assert.equal(JSON.parse((await command).stdout).accepted, rows);
    const label = `Milepost, ${rows.toLocaleString('en-US')} rows`;
    return { rate: note(label, rows / seconds, 'rows/s'), peakMb: note(label, await peakMemory(), 'MB') };
  }

  await pipeline(csvOf(ROWS), createWriteStream(path));
  const [parsing, imports] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    parsing.push(await parseAlone());
    imports.push(await importFile(ROWS));
  }
  await pipeline(csvOf(10 * ROWS), createWriteStream(path));
  const figures = {
    parse: median(parsing),
    rate: median(imports.map(({ rate }) => rate)),
    peakMb: median(imports.map(({ peakMb }) => peakMb)),
    large: await importFile(10 * ROWS),
  };
  return {
    ratios: {
      parse: ratio(figures.rate / figures.parse, 0.6),
      memory: ratio(figures.peakMb / figures.large.peakMb, 1),
    },
    figures,
  };
}
