import { LOOPBACK } from './ports.ts';

export const KAFKA_USERNAME = 'milepost';

export interface KafkaSettings {
  port: number;
  controllerPort: number;
  password: string;
  /** Relative to the data folder, whose own path may hold characters that this format cannot. */
  logDir: string;
}

/** The server.properties of one node that is both broker and controller. */
export function kafkaProperties({ port, controllerPort, password, logDir }: KafkaSettings): string {
  const login =
    'org.apache.kafka.common.security.plain.PlainLoginModule required ' +
    `username="${KAFKA_USERNAME}" password="${password}" user_${KAFKA_USERNAME}="${password}";`;
  const settings = {
    'process.roles': 'broker,controller',
    'node.id': 1,
    'log.dirs': logDir,
    // A static quorum keeps no address in the data, so the ports may change between starts.
    'controller.quorum.voters': `1@${LOOPBACK}:${controllerPort}`,
    // After a crash the broker must wait out its own old session, nine seconds by default.
    'broker.session.timeout.ms': 3000,
    'broker.heartbeat.interval.ms': 500,

    listeners: `CLIENT://${LOOPBACK}:${port},CONTROLLER://${LOOPBACK}:${controllerPort}`,
    'listener.security.protocol.map': 'CLIENT:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT',
    'inter.broker.listener.name': 'CLIENT',
    'controller.listener.names': 'CONTROLLER',
    'sasl.enabled.mechanisms': 'PLAIN',
    'sasl.mechanism.inter.broker.protocol': 'PLAIN',
    'sasl.mechanism.controller.protocol': 'PLAIN',
    'listener.name.client.plain.sasl.jaas.config': login,
    'listener.name.controller.plain.sasl.jaas.config': login,

    // The default holds 128 MB of the heap for good, which keeps the garbage collector marking.
    'log.cleaner.dedupe.buffer.size': 32 * 2 ** 20,
    'auto.create.topics.enable': false,
    'group.initial.rebalance.delay.ms': 0,
    // Ten years: a paused group must find its offsets again.
    'offsets.retention.minutes': 10 * 365 * 24 * 60,
    'offsets.topic.num.partitions': 3,
    'offsets.topic.replication.factor': 1,
    'transaction.state.log.num.partitions': 1,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    'share.coordinator.state.topic.num.partitions': 1,
    'share.coordinator.state.topic.replication.factor': 1,
    'share.coordinator.state.topic.min.isr': 1,

    // No replica survives a power cut here. The scheduler looks often, so that the second holds.
    'log.flush.interval.ms': 1000,
    'log.flush.scheduler.interval.ms': 250,
  };
  return Object.entries(settings)
    .map(([name, value]) => `${name}=${value}\n`)
    .join('');
}

/** Warnings and errors, and the line that says the server has started. */
export const KAFKA_LOGGING = `
appender.out.type=Console
appender.out.name=out
appender.out.layout.type=PatternLayout
appender.out.layout.pattern=%d{ISO8601} %p %m (%c{1})%n
rootLogger.level=WARN
rootLogger.appenderRef.out.ref=out
logger.started.name=kafka.server.KafkaRaftServer
logger.started.level=INFO
`;
