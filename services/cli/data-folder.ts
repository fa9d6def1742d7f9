import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { newSecret } from '../base/ids.ts';
import type { KafkaOptions } from './kafka-options.ts';

/** `connection.json`: all that another program needs to reach an instance. */
export interface Connection extends KafkaOptions {
  url: string;
  adminKey: string;
  mongodbUri: string;
  schemaRegistryUrl: string;
}

/** `instance.json`: what an instance keeps from start to start. */
export interface InstanceFile {
  adminKey: string;
  secret: string;
  demo: boolean;
  demoKey?: string;
}

export const connectionPath = (dataDir: string): string => join(dataDir, 'connection.json');
export const instancePath = (dataDir: string): string => join(dataDir, 'instance.json');

export const readJson = async <Content>(path: string): Promise<Content> =>
  JSON.parse(await readFile(path, 'utf8')) as Content;

/** Whole or not at all, and for the owner's eyes only. */
export async function writePrivate(path: string, content: object): Promise<void> {
  await writeFile(`${path}.new`, `${JSON.stringify(content, null, 2)}\n`, { mode: 0o600, flush: true });
  await rename(`${path}.new`, path);
}

export async function readConnection(dataDir: string): Promise<Connection> {
  if (!existsSync(connectionPath(dataDir))) {
    throw new Error(`No instance has started in ${dataDir}; start one with "milepost up --data ${dataDir}".`);
  }
  return readJson(connectionPath(dataDir));
}

export async function openInstanceFile(dataDir: string, demo: boolean): Promise<InstanceFile> {
  const path = instancePath(dataDir);
  if (!existsSync(path))
    await writePrivate(path, { adminKey: newSecret('mp_'), secret: newSecret(''), demo });
  const instance = await readJson<InstanceFile>(path);
  if (instance.demo !== demo) {
    throw new Error(
      `${dataDir} holds ${instance.demo ? 'demo' : 'real'} data, and the two never mix; give another folder with --data.`,
    );
  }
  return instance;
}
