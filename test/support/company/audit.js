// Sets what a company has stored and sent beside what follows from its ledger.
import { modelDays } from '../movement-model.js';
import { asLines, modelWindows } from '../window-model.js';

const EXAMPLES = 3;
const READS_AT_ONCE = 16;
// Distances and inboxes take a request for each truck or person, so beyond this many a spread is read.
const MOST_READ_SINGLY = 1000;

const spread = (items) => items.filter((_, n) => n % Math.ceil(items.length / MOST_READ_SINGLY) === 0);

/** What is lost altogether has no list. */
const listOf = (api, path) =>
  api.all(path).catch((error) => (error.message.includes(': 404 ') ? [] : Promise.reject(error)));

async function readEach(items, read) {
  const [queue, found] = [items.values(), []];
  const reader = async () => {
    for (const item of queue) found.push(await read(item));
  };
  await Promise.all(Array.from({ length: READS_AT_ONCE }, reader));
  return found.flat();
}

/** How two lists of lines differ. `repeats` counts lines that are found again. */
function compare(expected, found) {
  const [wanted, got] = [new Set(expected), new Set(found)];
  const lost = expected.filter((line) => !got.has(line));
  const wrong = [...got].filter((line) => !wanted.has(line));
  return {
    expected: expected.length,
    lost: lost.length,
    wrong: wrong.length,
    repeats: found.length - got.size,
    examples: [...lost.slice(0, EXAMPLES), ...wrong.slice(0, EXAMPLES).map((line) => `not ${line}`)].join(
      '; ',
    ),
  };
}

async function auditFleet({ api, ledger, backend }) {
  const windows = asLines(modelWindows(ledger.fixes));
  const rows = (await api.get('/v1/export?format=csv')).body.trim().split(/\r?\n/).slice(1);
  const exported = rows
    .map((row) => row.split(',', 4))
    .map(([truck, at, lat, lon]) => ({ truck, at, lat, lon }));
  const linesOf = (points) => asLines(points.map((point) => ({ ...point, at: Date.parse(point.at) })));

  const byTruck = new Map(spread([...new Set(ledger.fixes.map(({ truck }) => truck))]).map((id) => [id, []]));
  for (const fix of ledger.fixes) byTruck.get(fix.truck)?.push(fix);
  const days = new Map([...byTruck].map(([truck, fixes]) => [truck, modelDays(fixes, 'UTC')]));
  const distances = await readEach([...byTruck.keys()], async (truck) =>
    (await listOf(api, `/v1/trucks/${truck}/days?from=2000-01-01`)).map(({ date, distance }) =>
      Math.abs(distance - days.get(truck)[date]) <= 1 ? `${truck} ${date}` : `${truck} ${date} ${distance} m`,
    ),
  );
  return {
    windows: compare(windows, linesOf(exported)),
    distances: compare(
      [...days].flatMap(([truck, dates]) => Object.keys(dates).map((date) => `${truck} ${date}`)),
      distances,
    ),
    ...(backend && {
      backend: compare(windows, [...linesOf([...backend.rows.values()]), ...backend.faults]),
    }),
  };
}

async function auditLeads({ api, ledger, partner }) {
  const counts = new Map();
  for (const { dealer } of ledger.leads) counts.set(dealer, (counts.get(dealer) ?? 0) + 1);
  const dealers = spread([...counts.keys()]);
  const stored = await api.all('/v1/leads');
  // A lead may be forwarded again, but never under another id.
  const firstIds = new Map();
  const forwarded = partner.accepted.map(({ headers, body }) => {
    const { externalId } = JSON.parse(body);
    if (!firstIds.has(externalId)) firstIds.set(externalId, headers['webhook-id']);
    return firstIds.get(externalId) === headers['webhook-id']
      ? externalId
      : `${externalId} under a second id`;
  });
  return {
    leads: compare(
      ledger.leads.map(({ id, dealer, name, title }) => `${id} ${dealer} ${name} ${title}`),
      stored.map((lead) => `${lead.externalId} ${lead.dealer} ${lead.name} ${lead.adDetails?.title}`),
    ),
    statistics: compare(
      dealers.map((dealer) => `${dealer} ${counts.get(dealer)}`),
      await readEach(dealers, async (dealer) =>
        (await listOf(api, `/v1/dealers/${dealer}/stats`)).map(({ total }) => `${dealer} ${total.leads}`),
      ),
    ),
    webhooks: compare(
      ledger.leads.map(({ id }) => String(id)),
      forwarded,
    ),
  };
}

async function auditCourier({ api, name, people, ledger }, { smtp, fcm, gateway }) {
  const due = (channel, addressOf) =>
    ledger.messages.flatMap(({ mark, channels, audience }) =>
      channels.includes(channel)
        ? audience.flatMap((to) => (addressOf(to) ? `${addressOf(to)} ${mark}` : []))
        : [],
    );
  const own = new RegExp(`(note-\\d+) of ${name}`);
  const arrived = ({ received }, read) =>
    received.items.map(read).flatMap(([to, text]) => (own.test(text) ? `${to} ${own.exec(text)[1]}` : []));
  const readers = new Set(spread(people).map(({ id }) => id));

  return {
    inboxes: compare(
      due('inbox', ({ id }) => readers.has(id) && id),
      await readEach([...readers], async (id) =>
        (await api.all(`/v1/recipients/${id}/inbox`)).map(({ subject }) => `${id} ${subject}`),
      ),
    ),
    outcomes: compare(
      ledger.messages.flatMap(({ mark, channels, audience }) =>
        channels.map((channel) => `${mark} ${channel} ${audience.length}`),
      ),
      await readEach(ledger.messages, async ({ id, mark }) =>
        Object.entries((await api.get(`/v1/messages/${id}`)).body.channels ?? {}).map(
          ([channel, { sent }]) => `${mark} ${channel} ${sent}`,
        ),
      ),
    ),
    email: compare(
      due('email', ({ email }) => email),
      arrived(smtp, ({ to, raw }) => [to[0], raw]),
    ),
    push: compare(
      due('push', ({ push }) => push[0].fcmToken),
      arrived(fcm, ({ token, notification }) => [token, notification.body]),
    ),
    sms: compare(
      due('sms', ({ phone }) => phone),
      arrived(gateway, ({ to, text }) => [to, text]),
    ),
  };
}

const SENDS = ['webhooks', 'email', 'push', 'sms'];

/** `results` has a row for each kind of result. `faults` names each that is lost, wrong or stored twice. */
export async function audit(company, outside) {
  const results = {
    ...(await auditFleet(company)),
    ...(await auditLeads(company)),
    ...(await auditCourier(company, outside)),
  };
  const faults = Object.entries(results)
    .filter(([kind, { lost, wrong, repeats }]) => lost + wrong + (SENDS.includes(kind) ? 0 : repeats) > 0)
    .map(
      ([kind, row]) =>
        `${kind}: ${row.lost} lost, ${row.wrong} wrong, ${row.repeats} repeats (${row.examples})`,
    );
  return { results, faults };
}
