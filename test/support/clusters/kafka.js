import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import kafkajs from 'kafkajs';
import { findKafkaTools } from '../../../infra/java.ts';
import { KAFKA_LOGGING, kafkaProperties } from '../../../infra/kafka-settings.ts';
import { KAFKA_LINES } from '../../../infra/kafka.ts';
import { freePort, LOOPBACK } from '../../../infra/ports.ts';
import { withKafka } from '../local-stores.js';
import { member, startMembers } from './member.js';

const PROTOCOLS = { OPEN: 'PLAINTEXT', SASL: 'SASL_SSL', CERT: 'SSL', CONTROLLER: 'PLAINTEXT' };
const MECHANISMS = ['SCRAM-SHA-256', 'SCRAM-SHA-512'];

/** ACLs hold for all but the user `admin` and whoever uses the listener OPEN. */
async function secured(authority, users, password) {
  const { both } = await authority.issue('broker');
  const login = (module, rest = '') => `org.apache.kafka.common.security.${module} required ${rest};`;
  const plainUsers = users.map((user) => `user_${user}="${password}"`).join(' ');
  return {
    'ssl.keystore.type': 'PEM',
    'ssl.keystore.location': both,
    'ssl.truststore.type': 'PEM',
    'ssl.truststore.location': authority.ca,
    'ssl.principal.mapping.rules': 'RULE:^CN=(.*)$/$1/',
    'listener.name.cert.ssl.client.auth': 'required',
    'sasl.enabled.mechanisms': ['PLAIN', ...MECHANISMS],
    'listener.name.sasl.plain.sasl.jaas.config': login('plain.PlainLoginModule', plainUsers),
    'listener.name.sasl.scram-sha-256.sasl.jaas.config': login('scram.ScramLoginModule'),
    'listener.name.sasl.scram-sha-512.sasl.jaas.config': login('scram.ScramLoginModule'),
    'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
    'super.users': 'User:ANONYMOUS;User:admin',
  };
}

/**
 * Brokers on loopback that are controllers too. Each listens as OPEN, and with an `authority` also as SASL
 * (TLS with a password, for `users`) and CERT (TLS with a client certificate). `env` is the way in by OPEN.
 */
export async function startKafkaCluster(dir, { size = 1, authority, users = ['admin'], settings } = {}) {
  const { java, classpath } = await findKafkaTools(console.error);
  const password = randomBytes(12).toString('hex');
  const listeners = authority ? Object.keys(PROTOCOLS) : ['OPEN', 'CONTROLLER'];
  const nodes = Array.from({ length: size }, () => ({}));
  for (const node of nodes) for (const name of listeners) node[name] = `${LOOPBACK}:${await freePort()}`;
  const shared = {
    'controller.quorum.voters': nodes.map((node, index) => `${index + 1}@${node.CONTROLLER}`),
    'listener.security.protocol.map': listeners.map((name) => `${name}:${PROTOCOLS[name]}`),
    'inter.broker.listener.name': 'OPEN',
    'offsets.topic.replication.factor': Math.min(3, size),
    ...(authority && (await secured(authority, users, password))),
    ...settings,
  };
  const jvm = ['-Dlog4j2.configurationFile=log4j2.properties', '-Xmx768m', '-cp', classpath];
  const format = [
    ['kafka.tools.StorageTool', 'format', '--config', 'server.properties'],
    `--cluster-id=${randomBytes(16).toString('base64url')}`,
    users.flatMap((user) =>
      MECHANISMS.map((each) => `--add-scram=${each}=[name=${user},password=${password}]`),
    ),
  ].flat();

  const brokers = await Promise.all(
    nodes.map(async (node, index) => {
      const args = [...jvm, 'kafka.Kafka', 'server.properties'];
      const broker = member({
        name: 'Kafka',
        dir: join(dir, `kafka-${index + 1}`),
        command: java,
        args,
        ...KAFKA_LINES,
      });
      const own = { 'node.id': index + 1, listeners: listeners.map((name) => `${name}://${node[name]}`) };
      // Of two lines for one setting, the later holds.
      const lines = Object.entries({ ...shared, ...own }).map(([name, value]) => `${name}=${value}\n`);
      writeFileSync(
        join(broker.dir, 'server.properties'),
        kafkaProperties({ logDir: 'data', password }) + lines.join(''),
      );
      writeFileSync(join(broker.dir, 'log4j2.properties'), KAFKA_LOGGING);
      await execa(java, [...jvm, ...format], { cwd: broker.dir });
      return { ...broker, address: node.OPEN };
    }),
  );

  const addresses = (listener) => nodes.map((node) => node[listener]).join(',');
  const client = new kafkajs.Kafka({
    brokers: nodes.map((node) => node.OPEN),
    logLevel: kafkajs.logLevel.NOTHING,
  });
  return {
    brokers,
    password,
    addresses,
    env: { KAFKA_BROKERS: addresses('OPEN') },
    bySasl: (user, mechanism) => ({
      KAFKA_BROKERS: addresses('SASL'),
      KAFKA_TLS_CA_FILE: authority.ca,
      KAFKA_USERNAME: user,
      KAFKA_PASSWORD: password,
      KAFKA_MECHANISM: mechanism,
    }),
    byCertificate: ({ cert, key }) => ({
      KAFKA_BROKERS: addresses('CERT'),
      KAFKA_TLS_CA_FILE: authority.ca,
      KAFKA_TLS_CERT_FILE: cert,
      KAFKA_TLS_KEY_FILE: key,
    }),
    withAdmin: (use) => withKafka(client.admin(), use),
    /** Runs one of Kafka's own tools by its class. */
    tool: (name, args) =>
      execa(java, [...jvm, name, '--bootstrap-server', addresses('OPEN'), ...args], { cwd: brokers[0].dir }),
    stop: await startMembers(brokers),
  };
}
