import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { programsOrDocker, startContainer } from './containers.ts';
import type { DataFolder } from './data-folder.ts';
import { findKafkaTools, type KafkaTools } from './java.ts';
import { KAFKA_LOGGING, KAFKA_USERNAME, kafkaProperties, type KafkaSettings } from './kafka-settings.ts';
import type { Report } from './keep-running.ts';
import { configFile } from './orphans.ts';
import { LOOPBACK, rememberedPort } from './ports.ts';
import { startServer, type Server } from './server.ts';

export interface KafkaAccess {
  brokers: string[];
  username: string;
  password: string;
}

const LOGGING_FILE = 'run/log4j2.properties';
const JVM_FLAGS = [`-Dlog4j2.configurationFile=${LOGGING_FILE}`, '-XX:-UsePerfData'];
const SERVER_FLAGS = [
  ...['-Xms256m', '-Xmx1g', '-XX:+UseG1GC', '-XX:+ExitOnOutOfMemoryError'],
  // Four times the defaults, at which a third of a start goes to optimising code that never runs again.
  ...['-XX:Tier4InvocationThreshold=20000', '-XX:Tier4MinInvocationThreshold=2400'],
  ...['-XX:Tier4CompileThreshold=60000', '-XX:Tier4BackEdgeThreshold=160000'],
];
/** In the POSIX locale, Java cannot open a folder whose path is not ASCII. */
const env = { LC_ALL: 'C.UTF-8' };

export const KAFKA_LINES = {
  readyLine: /Kafka Server started/,
  tellingLine: /ERROR|FATAL|^\S*(Exception|Error)|^Caused by/,
};

export async function startKafka(
  folder: DataFolder,
  report: Report,
  signal: AbortSignal,
): Promise<Server & { access: KafkaAccess }> {
  const tools = await programsOrDocker('kafka', folder, () => findKafkaTools(report, signal));
  const server = await (tools
    ? startProcess(tools, folder, report, signal)
    : startContainer('kafka', folder, report, signal));
  const brokers = [`${LOOPBACK}:${server.port}`];
  return { ...server, access: { brokers, username: KAFKA_USERNAME, password: folder.stores.kafkaPassword } };
}

async function startProcess(
  tools: KafkaTools,
  folder: DataFolder,
  report: Report,
  signal: AbortSignal,
): Promise<Server & { port: number }> {
  const settings = {
    port: await rememberedPort(folder, 'kafka', report),
    controllerPort: await rememberedPort(folder, 'kafka-controller', report),
    password: folder.stores.kafkaPassword,
    logDir: 'kafka',
  };
  report('Starting Kafka');
  await folder.writeSecret(LOGGING_FILE, KAFKA_LOGGING);
  if (!existsSync(join(folder.path, settings.logDir))) await format(folder, tools, settings, signal);

  const config = configFile(folder, 'kafka');
  await folder.writeSecret(config, kafkaProperties(settings));
  const server = await startServer({
    name: 'Kafka',
    dir: folder.path,
    command: tools.java,
    args: [...JVM_FLAGS, ...SERVER_FLAGS, '-cp', tools.classpath, 'kafka.Kafka', config],
    env,
    ...KAFKA_LINES,
    report,
    signal,
  });
  return { ...server, port: settings.port };
}

/** Formats beside the real folder and renames, so that a kill never leaves half of one. */
async function format(
  folder: DataFolder,
  { java, classpath }: KafkaTools,
  settings: KafkaSettings,
  signal: AbortSignal,
): Promise<void> {
  const logDir = `${settings.logDir}.new`;
  const config = configFile(folder, 'kafka');
  await rm(join(folder.path, logDir), { recursive: true, force: true });
  await folder.writeSecret(config, kafkaProperties({ ...settings, logDir }));
  const clusterId = randomBytes(16).toString('base64url');
  const tool = ['kafka.tools.StorageTool', 'format', `--cluster-id=${clusterId}`, '--config', config];
  const { failed, all, shortMessage } = await execa(
    java,
    [...JVM_FLAGS, '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-cp', classpath, ...tool],
    { cwd: folder.path, env, all: true, reject: false, cancelSignal: signal },
  );
  signal.throwIfAborted();
  if (failed)
    throw new Error(`Kafka could not set up its storage in ${folder.path}:\n${all || shortMessage}`);
  await rename(join(folder.path, logDir), join(folder.path, settings.logDir));
}
