import { expect, inject, test } from 'vitest';
import { checkLooks, checkView, follow, openConsole, press, rowOf, sees } from '../support/browser.js';
import { fleetTenant } from '../support/fleet.js';
import { attach } from '../support/instance.js';

const instance = attach(inject('dataDir'));
const here = (more) => [{ at: Date.now() - 60_000, lat: 52.1, lon: 5.1, ...more }];
const mapOf = (page) => page.getByRole('application');
const marked = (page, label) =>
  page.getByLabel(label, { exact: true }).and(page.locator('[aria-invalid=true]'));

test('a manager imports a file, replays its truck, and follows it live', async () => {
  const tenant = await fleetTenant(instance);
  // It drives north, is once reported in Spain, and is silent for two hours.
  const times = ['10:00', '10:05', '10:10', '10:15', '10:20', '12:20', '12:25'];
  const rows = times.map((time, step) => `van-7,15.03.2024 ${time},${step === 2 ? 40 : 52 + step / 50},5`);
  const csv = ['truck,time,lat,lon', ...rows, 'van-7,15.03.2024 12:30,95,5'].join('\n');

  const page = await openConsole(instance, '/import', { key: tenant.key, refusals: [422] });
  await page
    .getByLabel('File', { exact: true })
    .setInputFiles({ name: 'week.csv', mimeType: 'text/csv', buffer: Buffer.from(csv) });
  await press(page, 'Import');
  await marked(page, 'Time zone').selectOption('Europe/Amsterdam');
  await press(page, 'Import');
  expect(await rowOf(page, 'latitude 95').getByRole('cell').first().innerText()).toBe('9');
  await checkView(page);

  await instance.settled();
  await follow(page, 'See the trucks');
  await follow(page, 'van-7');
  await sees(page, '6 positions, 1 gap, 1 implausible jump left out');
  const slider = page.getByRole('slider', { name: 'Time' });
  const says = () => expect.poll(() => slider.getAttribute('aria-valuetext'));
  await slider.press('Home');
  await says().toBe('15 Mar 2024, 09:00:00 UTC, 52.00000, 5.00000');
  for (let step = 0; step < 5; step++) await slider.press('ArrowRight');
  await says().toBe('15 Mar 2024, 09:25:00 UTC, No position for 2 h');
  await checkLooks(page, 'truck');

  await follow(page, 'Trips');
  await rowOf(page, '09:00:00').waitFor();
  const [download] = await Promise.all([page.waitForEvent('download'), follow(page, 'Download CSV')]);
  expect((await (await download.createReadStream()).toArray()).join('')).toContain(
    'van-7,2024-03-15T09:00:00',
  );

  await follow(page, 'On the live map');
  const popup = page.getByRole('region', { name: 'van-7' });
  await sees(popup, 'silent');
  await tenant.send('van-7', here({ lat: 52.2, speed: 20 }));
  await sees(popup, '52.20000, 5.10000');
  await sees(popup, '72 km/h');
  await checkLooks(page, 'live-map');
});

test('a manager draws a circle by mouse and a polygon by keyboard, and makes a rule for one', async () => {
  const tenant = await fleetTenant(instance);
  await tenant.drive('van-7', here());
  const page = await openConsole(instance, '/geofences/new', { key: tenant.key, refusals: [422] });
  await sees(page.locator('.leaflet-control-scale'), /\d m$/);
  await page.getByLabel('Name').fill('Depot');
  await mapOf(page).click();
  const { width, height } = await mapOf(page).boundingBox();
  await mapOf(page).click({ position: { x: width / 2 + 100, y: height / 2 } });
  await press(page, 'Save');
  await sees(page, /^Circle with a radius of 29\d m/);

  await follow(page, 'Draw a geofence');
  await page.getByLabel('Name').fill('Yard');
  await page.getByLabel('Polygon').press('Space');
  await mapOf(page).press('Enter');
  const corners = page.getByLabel('Corners');
  await expect.poll(() => corners.inputValue()).toMatch(/^52\.\d+, 5\.\d+$/);
  await corners.fill('52, 5\n52.2, 5.2\n52, 5.2\n52.2, 5');
  await press(page, 'Save');
  await marked(page, 'Corners').fill('52, 5\n52, 5.2\n52.2, 5.2');
  await checkView(page);
  await press(page, 'Save');
  await sees(page, 'Polygon with 3 corners');
  const [yard, depot] = await tenant.api.all('/v1/geofences');
  expect(yard.polygon.coordinates.flat(2)).toEqual([5, 52, 5.2, 52, 5.2, 52.2, 5, 52]);
  expect(depot.circle).toMatchObject({ lat: expect.closeTo(52.1, 3), lon: expect.closeTo(5.1, 3) });

  await page.goto('/alerts/rules');
  await press(page, 'New rule');
  await page.getByLabel('Name').fill('Arrivals');
  await page.getByLabel('Leaving').uncheck();
  await page.getByLabel('Depot').check();
  await page.getByLabel('Email address', { exact: true }).fill('dispatch@example.com');
  await press(page, 'Save');
  await sees(page, 'A truck enters 1 chosen geofence');
  const rules = await tenant.api.all('/v1/alert-rules');
  expect(rules).toMatchObject([
    { geofences: [depot.id], on: ['enter'], to: { email: 'dispatch@example.com' }, cooldownSeconds: 900 },
  ]);

  await press(page, 'Change');
  await press(page, 'Save');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await tenant.api.all('/v1/alert-rules')).toEqual(rules);
});

test("a truck id that looks like HTML stays text, and its phone's set-up works", async () => {
  const id = '<img src=x onerror=alert(1)></b>?#%';
  const tenant = await fleetTenant(instance);
  await tenant.drive(id, here());
  const page = await openConsole(instance, '/map', { key: tenant.key });
  const images = page.locator('main img');
  await sees(page.getByRole('list', { name: 'Trucks' }), id);
  await mapOf(page).click();
  await page.locator('.map-popup').getByRole('heading', { name: id }).waitFor();
  expect(await images.count()).toBe(0);

  await follow(page, 'History');
  await page.getByRole('heading', { name: id, level: 1 }).waitFor();
  await sees(page, '1 position');
  await press(page, 'Add a phone');
  await press(page, 'Show the QR code');
  await page.getByRole('img', { name: 'QR code for Traccar Client' }).waitFor();
  await checkView(page);
  const address = await page.locator('dialog pre').innerText();
  await fetch(`${address}?lat=95&lon=5`, { method: 'POST' });
  await press(page, 'Done');
  await expect.poll(() => tenant.api.all('/v1/phones/refusals')).toHaveLength(1);
  await follow(page, 'Phones');
  await sees(rowOf(page, id), 'latitude 95');
  expect(await images.count()).toBe(0);
});

test("another tenant's truck cannot be reached by changing the address", async () => {
  const [own, other] = await Promise.all([fleetTenant(instance), fleetTenant(instance)]);
  await Promise.all([own.drive('ours', here()), other.drive('theirs', here())]);
  const page = await openConsole(instance, `/trucks/theirs?tenant=${other.id}`, {
    key: own.key,
    refusals: [404],
  });
  await sees(page, 'There is no truck "theirs"');
  await page.goto(`/map?truck=theirs&tenant=${other.id}`);
  await sees(page, '1 truck, live');
  expect(await page.locator('main').innerText()).not.toContain('theirs');
  for (const path of ['/v1/trucks/theirs/history', '/v1/locations/live'])
    expect((await page.request.get(`${path}?tenant=${other.id}`)).status()).toBe(403);
});

test('a viewer gets no control that changes anything', async () => {
  const tenant = await fleetTenant(instance);
  const fence = await tenant.fence({ name: 'Depot', circle: { lat: 52.1, lon: 5.1, radius: 300 } });
  await tenant.rule({ type: 'speeding', overKmh: 90 });
  await tenant.drive('van-7', here());
  const { key } = (await tenant.api.post('/v1/keys', { name: 'Viewer', scope: 'read' })).body;
  const page = await openConsole(instance, '/map', { key, refusals: [404] });
  const changing = page
    .locator('main :is(a, button)')
    .filter({ hasText: /Add|Name|Draw|New|Change|Delete|Set up|Save|Import/ });
  for (const [path, text] of [
    ['/trucks', 'van-7'],
    ['/trucks/van-7', '1 position'],
    [`/geofences?geofence=${fence.id}`, 'Circle with'],
    [`/geofences/${fence.id}`, 'Only a manager'],
    ['/alerts/rules', 'drives over 90 km/h'],
    ['/phones', 'Nothing was refused'],
    ['/backend', 'No backend is set'],
    ['/import', 'nothing for you'],
  ]) {
    await page.goto(path);
    await sees(page, text);
    expect(await changing.allInnerTexts(), path).toEqual([]);
  }
});
