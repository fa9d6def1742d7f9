// Questions that only a check of the cluster asks. They need newer requests than kafkajs speaks.
import Decoder from 'kafkajs/src/protocol/decoder.js';
import Encoder from 'kafkajs/src/protocol/encoder.js';
import type { Cluster } from './cluster.ts';
import { check, exchange, type Exchange } from './protocol.ts';
import { encodeProduce } from './writer.ts';

export interface Disk {
  name: string;
  totalBytes: number;
  freeBytes: number;
}

/** Kafka's numbers for the operations of its ACLs. */
const OPERATIONS = { Read: 3, Write: 4, Create: 5, Delete: 6, Alter: 7, Describe: 8, DescribeConfigs: 10 };
export type Operation = keyof typeof OPERATIONS;

const operationsIn = (bits: number): Operation[] =>
  (Object.keys(OPERATIONS) as Operation[]).filter((name) => bits & (1 << OPERATIONS[name]));

const ask = (
  apiKey: number,
  apiVersion: number,
  body: Encoder,
  decode: (bytes: Buffer) => object,
): Exchange => ({
  request: { apiKey, apiVersion, encode: () => body },
  response: { decode, parse: (answer: unknown) => answer },
});

/** What we may do with a topic, whether it exists or not. The answer ends with its rights, then the cluster's. */
export function topicRights(cluster: Cluster, topic: string): Promise<Operation[]> {
  // Neither create it nor tell the cluster's rights, but tell the topic's.
  const body = new Encoder().writeInt32(1).writeString(topic).writeInt8(0).writeInt8(0).writeInt8(1);
  return cluster.sendToAny(ask(3, 8, body, (bytes) => operationsIn(bytes.readInt32BE(bytes.length - 8))));
}

/** What we may do with a group. The answer starts with its error code, and ends with its rights. */
export function groupRights(cluster: Cluster, groupId: string): Promise<Operation[]> {
  const body = new Encoder().writeInt32(1).writeString(groupId).writeInt8(1);
  const request = ask(15, 3, body, (bytes) => ({
    errorCode: bytes.readInt16BE(8),
    rights: operationsIn(bytes.readInt32BE(bytes.length - 4)),
  }));
  return cluster.retrying(async () => {
    const answer = await cluster.sendToCoordinator<{ errorCode: number; rights: Operation[] }>(
      groupId,
      request,
    );
    check(answer, `group ${groupId}`);
    return answer.rights;
  });
}

/** A broker's log folders, from Kafka 3.3 on. One that has failed has no size. */
export function disksOf(cluster: Cluster, broker: string): Promise<Disk[]> {
  // No tags in the header, an empty list of topics, and no tags in the body.
  const body = new Encoder().writeInt8(0).writeInt8(1).writeInt8(0);
  const request = ask(35, 4, body, (bytes) => {
    const decoder = new Decoder(bytes.subarray(5));
    const errorCode = decoder.readInt16();
    const disks = decoder.readUVarIntArray(() => {
      decoder.readInt16();
      const name = `${broker} ${decoder.readUVarIntString()}`;
      // Some releases list every topic, each without partitions or tags.
      decoder.readUVarIntArray(() => [decoder.readUVarIntString(), decoder.readInt16()]);
      const disk = { name, totalBytes: Number(decoder.readInt64()), freeBytes: Number(decoder.readInt64()) };
      decoder.readInt8();
      return disk;
    });
    return { errorCode, disks };
  });
  return cluster.send<{ errorCode: number; disks: Disk[] }>(broker, request).then((answer) => {
    check(answer, 'to show its disks');
    return answer.disks;
  });
}

/** Writes a removal of a key that nobody uses, and gives the time that the broker stamped on it. */
export async function appendTime(cluster: Cluster, topic: string): Promise<number> {
  const records = [{ topic, key: Buffer.from('probe'), value: null }];
  const request = { encode: () => encodeProduce([{ topic, partition: 0, records }]) };
  const { topics } = await cluster.send<{
    topics: { partitions: { errorCode: number; logAppendTime: string }[] }[];
  }>((await cluster.leaders(topic))[0], exchange('Produce', {}, { request }));
  const answer = topics[0]!.partitions[0]!;
  check(answer, `a write to ${topic}`);
  return Number(answer.logAppendTime);
}
