// Ties docs/limits.md to the source's constants. The bounds of routes' fields are in test/system/manual.
import { maxHeaderSize } from 'node:http';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { defineStage, topics } from '../../../sdk/index.ts';
import { figuresOf, filesUnder, read } from '../../support/manual/pages.js';

const DAY = 86_400_000;

/** Most are private to their file, so they are read from its text. `place` is the start of its path. */
function constant(place, name) {
  const values = filesUnder(place.split('/')[0], '.ts')
    .filter((path) => path.startsWith(place))
    .flatMap((path) => new RegExp(`const ${name} = ([\\d_ *MB]+);`).exec(read(path))?.[1] ?? []);
  expect(values, `${name} in ${place}`).toHaveLength(1);
  return runInNewContext(values[0], { MB: 2 ** 20 }) * (/_(S|SECONDS)$/.test(name) ? 1000 : 1);
}

test.each([
  ['Request body', 'services/base', 'MAX_BODY_BYTES'],
  ['Idle connection', 'services/base/http', 'KEEP_ALIVE_MS'],
  ['Wait for Kafka', 'services/cli', 'SEND_TIMEOUT_MS'],
  ['Wait for a connection to MongoDB', 'services/base/mongo', 'PATIENCE_MS'],
  ['Items in a bulk `PUT`', 'services/base', 'MAX_ITEMS'],
  ["Requests of a truck's or dealer's key", 'services/base', 'NARROW_KEY_RATE'],
  ['Wrong items in a list of positions, events or totals', 'services/base', 'MOST_REJECTED'],
  ['Burst of requests', 'services/base', 'BURST_MS'],
  ['Memory of an `Idempotency-Key`', 'services/base', 'KEPT_SECONDS'],
  ['Link printed by `up` or `link`', 'services/accounts', 'PRINTED_LIFE_MS PRINTED_GRACE_MS'],
  ['Links in one mail', 'services/accounts', 'MAX_LINKS'],
  ['Session', 'services/accounts', 'LIFE_MS'],
  ['Keys loaded ahead of a MongoDB outage', 'services/accounts', 'PRELOADED_KEYS'],
  ['Truck id', 'schemas', 'MAX_TRUCK_LENGTH'],
  ['Time of a fix', 'schemas', 'MAX_AHEAD_MS'],
  ['Speed, heading and accuracy', 'schemas', 'MAX_SPEED FULL_TURN MAX_ACCURACY'],
  ['Live stream that is not read', 'services/fleet/live', 'PATIENCE_MS'],
  ['Uploaded file', 'services/base', 'MAX_UPLOAD_BYTES'],
  ["Rejected rows in an upload's answer", 'services/base', 'MAX_REJECTIONS'],
  ['Line of CSV or JSON Lines', 'services/base', 'LONGEST_LINE'],
  ['Quoted CSV value over several lines', 'services/base', 'LONGEST_ROW'],
  ['Keys in a JSON file', 'services/base', 'MOST_COLUMNS DEEPEST'],
  ['Columns of recipients, dealers or ads', 'services/base', 'MAX_COLUMNS'],
  ['Row of a recipient, dealer or ad', 'services/base', 'BYTES_PER_ITEM'],
  ['Positions of a polygon', 'services/fleet/geofences', 'MOST_CORNERS'],
  ['Delay of a fix that can raise an event', 'services/fleet', 'LATE_MS'],
  ['Rest between tries of a backend', 'services/fleet', 'LONGEST_REST_MS LONGEST_RETRY_AFTER_MS'],
  ['Smaller batches after a 413', 'services/fleet', 'SHRUNK_FOR_MS'],
  ['Fields of a recipient', 'services/courier', 'MAX_FIELDS'],
  ['Template, for one recipient', 'services/courier', 'MAX_RENDERED_LENGTH'],
  ['Retries of a temporary refusal', 'services/courier', 'GIVE_UP_AFTER_MS'],
  ['Wait for a mail server', 'services/courier', 'SEND_TIMEOUT_MS'],
  ['Pushes at once', 'services/courier', 'PUSH_CONCURRENCY SLOTS_PER_ORIGIN'],
  ['Size of a push', 'services/courier', 'NOTICE_BYTES TITLE_BYTES'],
  ['Time that a provider holds a push', 'services/courier', 'FOUR_WEEKS_S'],
  ['Time that Twilio holds an SMS', 'services/courier', 'LONGEST_VALIDITY_S'],
  ['Body of a lead', 'services/leads', 'MAX_LEAD_BYTES'],
  ['Clock of a Standard Webhooks source', 'services/leads', 'TOLERANCE_MS'],
  ['Former secrets of a source', 'services/leads', 'KEPT_SECRETS'],
  ['Answer of a marketplace', 'services/leads', 'MAX_ANSWER_BYTES'],
  ['Memory of an ad', 'services/leads', 'FOUND_MS MISSING_MS'],
  ['Totals of an ad', 'services/leads', 'READINGS_PER_DAY'],
  ['Other dealers in a benchmark', 'services/leads', 'OTHER_DEALERS'],
  ['Partners of a tenant', 'services/webhooks', 'MAX_PARTNERS'],
  ['Requests to a partner at once', 'services/webhooks', 'DEFAULT_CONCURRENCY'],
  ['Failures of a partner in a row', 'services/base', 'FAILURES_TO_OPEN'],
  ['Rest between tries of a delivery', 'services/webhooks', 'LONGEST_REST_MS LONGEST_ASKED_REST_MS'],
  ['Deliveries sent again at once', 'services/webhooks', 'MAX_RESENT'],
  ['Answer kept with an attempt or outcome', 'services/webhooks', 'MAX_ANSWER_LENGTH'],
  ['Size of one event', 'sdk', 'MAX_BATCH_BYTES'],
  ['Event id, over HTTP', 'services/base', 'MAX_ID_LENGTH'],
  ['Schema in the built-in registry', 'services/registry', 'MAX_SCHEMA_BYTES'],
  ['Events that wait for a retry', 'sdk', 'MAX_WAITING_BYTES'],
  ['Silence of a member', 'sdk', 'SESSION_TIMEOUT_MS'],
  ['Time to finish at a stop or rebalance', 'sdk', 'FINISH_RUNNING_MS'],
  ['Copies of one name in `milepost run`', 'services/cli', 'MAX_COPIES'],
  ['Time for `up` or `run` to stop a process', 'services/cli', 'DRAIN_MS'],
  ['Time for members to leave before a reset', 'sdk', 'DRAIN_PATIENCE_MS'],
  ["Wait for an erasure's answer", 'services/erasure', 'ANSWER_WITHIN_MS'],
  ["Counts of phones' refusals", 'services/fleet/phones', 'KEEP_SECONDS'],
  ["The console's charts of rates", 'services/ops', 'KEPT_MS'],
])('"%s" is as in %s', (row, place, names) => {
  for (const name of names.split(' ')) expect(figuresOf(row)).toContain(constant(place, name));
});

const stage = defineStage({ name: 'any', from: topics.locations, handle() {} });
const batchStage = defineStage({ name: 'any', from: topics.locations, handleBatch() {} });

test.each([
  ['URL and headers', maxHeaderSize],
  ['Period of statistics', constant('services/leads', 'MAX_DAYS') * DAY],
  ['Handlers at once', stage.concurrency],
  ['Handlers at once', batchStage.concurrency],
  ['Events in a batch', batchStage.batchSize],
  ['Time for a handler', stage.timeoutMs],
  ['Attempts', stage.attempts],
  ['Events that wait for a retry', stage.maxWaiting],
  ["Processes that share a group's work", topics.locations.partitions],
  ['Events on `locations`', topics.locations.retention * DAY],
  ['Events on the other topics', topics.messages.retention * DAY],
])('"%s" gives %d', (row, value) => expect(figuresOf(row)).toContain(value));
