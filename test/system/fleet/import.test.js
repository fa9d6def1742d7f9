import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, inject, test } from 'vitest';
import { attach } from '../../support/instance.js';
import { testFolder } from '../../support/test-folder.js';
import { milepost, ROOT } from '../../support/processes.js';
import { asLines, modelWindows } from '../../support/window-model.js';

const instance = attach(inject('dataDir'));
const GPS = join(ROOT, '../shared/data/gps');
const read = (name) => readFileSync(join(GPS, name), 'utf8');
const fix = (truck, at, lat, lon) => ({ truck, at: Date.parse(at), lat: Number(lat), lon: Number(lon) });
const load = (tenant, path, ...flags) => instance.json('import', path, '--tenant', tenant.id, ...flags);
const feed = (name, zone = '') =>
  parse(read(name), { columns: true }).map((row) =>
    fix(row.vehicle_id, row.timestamp + zone, row.latitude, row.longitude),
  );

async function exported(tenant) {
  await instance.settled();
  const { stdout } = await instance.cli('export', '--tenant', tenant.id, '--format', 'csv');
  return parse(stdout, { columns: true }).map(({ truck, at, lat, lon }) => fix(truck, at, lat, lon));
}

describe.skipIf(!existsSync(GPS))('real files', () => {
  test('the CapMetro days give the same windows in any order, and when imported twice', async () => {
    const days = [26, 24, 27, 25].map((day) => `capmetro-2016-11-${day}.csv`);
    const model = asLines(modelWindows(days.flatMap((name) => feed(name))));
    const tenant = await instance.tenant();
    for (const order of [days, days.toSorted()]) {
      for (const name of order) await load(tenant, join(GPS, name));
      expect(asLines(await exported(tenant))).toEqual(model);
    }
    expect(model).toHaveLength(97_974);
    expect(await tenant.api.all('/v1/trucks')).toHaveLength(247);
  });

  test('times without a zone stop the import until the zone is given', async () => {
    const tenant = await instance.tenant();
    const path = join(GPS, 'liverpool-bus.csv');
    const refused = await instance.cli('import', path, '--tenant', tenant.id);
    expect(refused).toMatchObject({ failed: true, stderr: expect.stringContaining('--timezone') });
    await load(tenant, path, '--timezone', 'Europe/London');
    expect(asLines(await exported(tenant))).toEqual(asLines(modelWindows(feed('liverpool-bus.csv', 'Z'))));
  });

  test('a file without a header', async () => {
    const tenant = await instance.tenant();
    const name = 'jersey-city-garbage-trucks.csv';
    await load(tenant, join(GPS, name), '--columns', 'lat,lon,truck,-,at', '--timezone', 'America/New_York');
    const rows = read(name)
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split('|'));
    const fixes = rows.map(([lat, lon, truck, , at]) => fix(truck, `${at}-05:00`, lat, lon));
    expect(asLines(await exported(tenant))).toEqual(asLines(modelWindows(fixes)));
  });

  test('GPX tracks', async () => {
    const tenant = await instance.tenant();
    const fixes = [];
    for (const name of readdirSync(join(GPS, 'gpx'))) {
      await instance.cli('import', join(GPS, 'gpx', name), '--tenant', tenant.id, '--truck', name);
      for (const [point] of read(`gpx/${name}`).matchAll(/<trkpt[^>]*[^/]>.*?<\/trkpt>/gs)) {
        const values = [/<time>(.*?)</, /lat="(.*?)"/, /lon="(.*?)"/].map((part) => part.exec(point)?.[1]);
        if (values[0]) fixes.push(fix(name, ...values));
      }
    }
    expect(asLines(await exported(tenant))).toEqual(asLines(modelWindows(fixes.filter(({ at }) => at >= 0))));
  });
});

const overHttp = ({ key }, path) =>
  milepost(['import', path, '--json'], { env: { MILEPOST_URL: instance.url, MILEPOST_KEY: key } });

test.each([
  ['by the data folder', ({ name }, path) => instance.cli('import', path, '--tenant', name, '--json')],
  ['over HTTP', overHttp],
])('bad rows and rows behind the window are reported, %s', async (_way, run) => {
  const tenant = await instance.tenant();
  const path = join(testFolder(), 'trips.csv');
  writeFileSync(
    path,
    'truck,at,lat,lon\n007,2020-01-01T00:00:00Z,1,2\n007,2020-02-01T00:00:00Z,1,2\n007,2020-02-01T01:00:00Z,95,2\n',
  );
  const { stdout, stderr } = await run(tenant, path);
  expect(JSON.parse(stdout)).toEqual({ rows: 3, accepted: 2, rejected: 1, behindWindow: 1 });
  expect(stderr).toMatch(/line 4: latitude 95/);
  expect(stderr).toMatch(/Behind their truck's window.*1 row/);
  expect(await exported(tenant)).toEqual([fix('007', '2020-02-01T00:00:00Z', 1, 2)]);
});

test('rows behind a stored window are counted in a large fleet, for a file of few trucks or of many', async () => {
  const tenant = await instance.tenant();
  const ids = Array.from({ length: 1200 }, (_none, number) => `a/${number}`);
  await tenant.api.post(
    '/v1/locations',
    ids.map((truck) => ({ truck, lat: 1, lon: 2 })),
  );
  await instance.settled();
  const path = join(testFolder(), 'old.csv');
  for (const count of [2, 150]) {
    const rows = [...ids.slice(-count), 'new'].map((truck) => `${truck},2020-01-01T00:00:00Z,1,2\n`);
    const csv = `truck,at,lat,lon\n${rows.join('')}`;
    writeFileSync(path, csv);
    expect(JSON.parse((await overHttp(tenant, path)).stdout).behindWindow).toBe(count);
    expect((await tenant.api.post('/v1/locations/import', csv)).body.notes).toContainEqual(
      expect.stringMatching(`: ${count} rows`),
    );
  }
});

test('ids that start like formulas are exported as text, and import back the same', async () => {
  const [from, to] = [await instance.tenant(), await instance.tenant()];
  const ids = ['=1+1', '+31', '-x', '@a', "'=b", '007', 'a,"b"'];
  await from.api.post(
    '/v1/locations',
    ids.map((truck) => ({ truck, lat: 1, lon: 2 })),
  );
  for (const { truck } of await exported(from)) expect(truck).not.toMatch(/^[=+@-]/);
  const path = join(testFolder(), 'export.csv');
  writeFileSync(path, (await from.api.get('/v1/export')).body);
  await load(to, path);
  await instance.settled();
  expect((await to.api.all('/v1/trucks')).map(({ id }) => id)).toEqual(ids.toSorted());
});

describe('an upload', () => {
  const upload = ({ api }, query, body) =>
    api.post(`/v1/locations/import?${new URLSearchParams(query)}`, body);

  test('stores nothing until its doubts are settled, and names the parameter for each', async () => {
    const tenant = await instance.tenant();
    const csv = 'truck,at,lat,lon\n7,01/01/2020 10:00,1,2\n7,01/02/2020 10:00,3,4\n7,01/02/2020 11:00,95,2\n';
    for (const [query, field] of [
      [{ dateOrder: 'dmy' }, 'timezone'],
      [{ timezone: 'UTC' }, 'dateOrder'],
      [{ timezone: 'Mars' }, 'timezone'],
      [{ name: '../trips.csv' }, 'name'],
    ])
      expect((await upload(tenant, query, csv)).body).toMatchObject({ errors: [{ field }] });
    expect(await exported(tenant)).toEqual([]);

    expect((await upload(tenant, { timezone: '+02:00', dateOrder: 'dmy' }, csv)).body).toMatchObject({
      rows: 3,
      accepted: 2,
      rejections: [{ line: 4, reason: expect.stringMatching(/^latitude 95.*the parameter columns/) }],
      notes: expect.arrayContaining([expect.stringMatching(/^Behind .* 1 row/)]),
    });
    expect(await exported(tenant)).toEqual([fix('7', '2020-02-01T08:00:00Z', 3, 4)]);
  });

  test("of GPX belongs to the truck of the file's name", async () => {
    const tenant = await instance.tenant();
    const point = '<trkpt lat="1" lon="2"><time>2020-01-01T00:00:00Z</time></trkpt>';
    await upload(tenant, { name: 'van 7.gpx' }, `<gpx><trk><trkseg>${point}</trkseg></trk></gpx>`);
    expect(await exported(tenant)).toEqual([fix('van 7', '2020-01-01T00:00:00Z', 1, 2)]);
  });
});
