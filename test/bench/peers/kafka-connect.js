import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fetchJars, findKafkaTools } from '../../../infra/java.ts';
import { freePort, LOOPBACK } from '../../../infra/ports.ts';
import { startServer } from '../../../infra/server.ts';

const TASKS = 2;
const SINK = 'com.mongodb.kafka.connect.sink';

const MODES = {
  // Fresh ObjectIds only append to the index, which is the quickest; a replay doubles every point.
  inserts: {
    'writemodel.strategy': `${SINK}.writemodel.strategy.InsertOneDefaultStrategy`,
    'document.id.strategy': `${SINK}.processor.id.strategy.BsonOidStrategy`,
  },
  // Each record must carry `_id: 'tenant/truck/slot'`. Having the connector project those fields into
  // an _id is about an eighth slower.
  upserts: {
    'writemodel.strategy': `${SINK}.writemodel.strategy.ReplaceOneDefaultStrategy`,
    'document.id.strategy': `${SINK}.processor.id.strategy.ProvidedInValueStrategy`,
  },
};

const LOGGING = `
appender.out.type=Console
appender.out.name=out
appender.out.layout.type=PatternLayout
appender.out.layout.pattern=%d{ISO8601} %p %m (%c{1})%n
rootLogger.level=WARN
rootLogger.appenderRef.out.ref=out
logger.started.name=org.apache.kafka.connect.runtime.Connect
logger.started.level=INFO
`;

function workerProperties({ brokers, username, password }, url) {
  const client = {
    'security.protocol': 'SASL_PLAINTEXT',
    'sasl.mechanism': 'PLAIN',
    'sasl.jaas.config': `org.apache.kafka.common.security.plain.PlainLoginModule required username="${username}" password="${password}";`,
  };
  const consumer = {
    ...client,
    'max.poll.records': 5000,
    'max.partition.fetch.bytes': 8 * 2 ** 20,
    'fetch.max.bytes': 64 * 2 ** 20,
    'receive.buffer.bytes': -1,
    // The first task learns of the second from a heartbeat; by default it works alone for three seconds.
    'heartbeat.interval.ms': 100,
  };
  return [
    `bootstrap.servers=${brokers.join(',')}`,
    `listeners=${url}`,
    'plugin.discovery=only_scan',
    'offset.storage.file.filename=connect.offsets',
    'key.converter=org.apache.kafka.connect.storage.StringConverter',
    // Measured a little quicker than handing the connector the text to parse.
    'value.converter=org.apache.kafka.connect.json.JsonConverter',
    'value.converter.schemas.enable=false',
    ...Object.entries(client).map(([name, value]) => `${name}=${value}`),
    ...Object.entries(consumer).map(([name, value]) => `consumer.${name}=${value}`),
  ].join('\n');
}

/** One Kafka Connect worker with MongoDB's sink connector. It outlives its sinks, so one can warm it up. */
export async function startConnect({ kafka, mongodbUri, workDir }) {
  const report = console.error;
  const { java, classpath } = await findKafkaTools(report);
  const connector = await fetchJars(
    join(import.meta.dirname, 'pom.xml'),
    "MongoDB's Kafka connector",
    report,
  );
  const url = `http://${LOOPBACK}:${await freePort()}`;
  await mkdir(workDir, { recursive: true, mode: 0o700 });
  await writeFile(join(workDir, 'connect.properties'), workerProperties(kafka, url), { mode: 0o600 });
  await writeFile(join(workDir, 'connect-log4j2.properties'), LOGGING);

  const worker = await startServer({
    name: 'Connect',
    dir: workDir,
    command: java,
    args: [
      ...['-Xms2g', '-Xmx2g', '-XX:+UseParallelGC', '-Dlog4j2.configurationFile=connect-log4j2.properties'],
      ...['-cp', [classpath, join(connector, '*')].join(delimiter)],
      ...['org.apache.kafka.connect.cli.ConnectStandalone', 'connect.properties'],
    ],
    readyLine: /Kafka Connect started/,
    tellingLine: /ERROR|^\S*(Exception|Error)|^Caused by/,
    report,
  });

  async function call(method, path, body) {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(url + path, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`Connect answered ${method} ${path} with ${response.status}: ${text}`);
    return text && JSON.parse(text);
  }

  const durableUri = new URL(mongodbUri);
  durableUri.searchParams.set('w', 'majority');

  /** Resolves when the tasks run. They read the topic from its start, as the group `connect-NAME`. */
  async function sink({ name, topic, database, collection, mode }) {
    if (!MODES[mode]) throw new Error(`The mode must be inserts or upserts, not ${mode}.`);
    const path = `/connectors/${encodeURIComponent(name)}`;
    await call('PUT', `${path}/config`, {
      'connector.class': 'com.mongodb.kafka.connect.MongoSinkConnector',
      'tasks.max': TASKS,
      topics: topic,
      'connection.uri': durableUri.href,
      database,
      collection,
      'bulk.write.ordered': false,
      'document.id.strategy.overwrite.existing': true,
      ...MODES[mode],
    });

    /** Whether all tasks run; throws with Connect's own reason if one has failed. */
    async function check() {
      const { connector, tasks } = await call('GET', `${path}/status`);
      const failed = [connector, ...tasks].find(({ state }) => state === 'FAILED');
      if (failed) throw new Error(`The sink ${name} failed: ${failed.trace}`);
      return tasks.filter(({ state }) => state === 'RUNNING').length === TASKS;
    }
    const deadline = Date.now() + 60_000;
    while (!(await check())) {
      if (Date.now() > deadline) throw new Error(`The tasks of the sink ${name} did not start.`);
      await sleep(10);
    }
    return { check, remove: async () => void (await call('DELETE', path)) };
  }

  return { sink, pid: Number(await readFile(join(workDir, 'connect.pid'), 'utf8')), stop: worker.stop };
}
