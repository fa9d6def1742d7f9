import { createSecureContext } from 'node:tls';
import type { Environment, Settings } from '../base/settings.ts';

/** The way to Kafka, as `connection.json` holds it and the SDK takes it. */
export interface KafkaOptions {
  kafkaBrokers: string[];
  kafkaUsername?: string;
  kafkaPassword?: string;
  kafkaMechanism?: Settings['KAFKA_MECHANISM'];
  kafkaTls?: true | { ca?: string; cert?: string; key?: string };
  kafkaPrefix: string;
}

const PAIRS = [
  ['KAFKA_USERNAME', 'KAFKA_PASSWORD'],
  ['KAFKA_TLS_CERT', 'KAFKA_TLS_KEY'],
] as const;

export function kafkaOptionsOf(settings: Settings): KafkaOptions {
  const { KAFKA_TLS_CA: ca, KAFKA_TLS_CERT: cert, KAFKA_TLS_KEY: key } = settings;
  for (const [one, other] of PAIRS)
    if (!settings[one] !== !settings[other]) throw new Error(`${one} and ${other} go together; set both.`);
  try {
    if (cert) createSecureContext({ cert, key });
  } catch {
    throw new Error('KAFKA_TLS_KEY: it must be the key of KAFKA_TLS_CERT, and not encrypted.');
  }
  return {
    kafkaBrokers: settings.KAFKA_BROKERS,
    kafkaUsername: settings.KAFKA_USERNAME,
    kafkaPassword: settings.KAFKA_PASSWORD,
    kafkaMechanism: settings.KAFKA_MECHANISM,
    kafkaTls: (ca ?? cert) ? { ca, cert, key } : settings.KAFKA_TLS || undefined,
    kafkaPrefix: settings.KAFKA_PREFIX,
  };
}

/** The reverse. What is not set is empty, so that it hides a variable of the caller's. */
export function kafkaEnvironmentOf(options: KafkaOptions): Environment {
  const { ca = '', cert = '', key = '' } = typeof options.kafkaTls === 'object' ? options.kafkaTls : {};
  return {
    KAFKA_BROKERS: options.kafkaBrokers.join(','),
    KAFKA_USERNAME: options.kafkaUsername ?? '',
    KAFKA_PASSWORD: options.kafkaPassword ?? '',
    KAFKA_MECHANISM: options.kafkaMechanism ?? '',
    KAFKA_TLS: String(Boolean(options.kafkaTls)),
    KAFKA_TLS_CA: ca,
    KAFKA_TLS_CERT: cert,
    KAFKA_TLS_KEY: key,
    KAFKA_PREFIX: options.kafkaPrefix,
  };
}
