import type { Cluster } from '../kafka/cluster.ts';
import type { Codec } from '../kafka/codec.ts';
import { isSideTopic } from '../kafka/topics.ts';
import { Writer } from '../kafka/writer.ts';
import type { Control } from '../stage/control.ts';
import { Backlogs } from './backlog.ts';
import { browse, type BrowseOptions, type EventPage } from './browse.ts';
import { type Cut, Cutter } from './cut.ts';
import { DeadLetters } from './dead-letters.ts';
import { topicNames } from './group-names.ts';
import { GroupReports } from './group-reports.ts';
import { GroupSteering } from './group-steering.ts';
import { boundsNow } from './lag.ts';
import type { TopicReport } from './reports.ts';
import { Resets } from './resets.ts';
import { type Flow, type Settled, untilSettled } from './settle.ts';
import { type Survey, Transplant } from './transplant.ts';

/** What operators do. The command line, the API and the console all come here. */
export interface Admin {
  groups: GroupReports;
  steering: GroupSteering;
  resets: Resets;
  deadLetters: DeadLetters;
  /** Kafka's half of a backup, and of a restore. */
  cutter: Cutter;
  transplant(cut: Cut, survey: Survey): Transplant;
  /** How many of a group's events wait for a retry. */
  waiting(group: string): Promise<number>;
  topics(): Promise<TopicReport[]>;
  browse(topic: string, options: BrowseOptions): Promise<EventPage>;
  untilSettled(flow: Flow, signal: AbortSignal): Promise<Settled>;
  close(): Promise<void>;
}

export async function openAdmin(cluster: Cluster, codec: Codec, control: Control): Promise<Admin> {
  const backlogs = new Backlogs(cluster);
  const steering = new GroupSteering(cluster, control);
  const resets = await Resets.open(cluster, control, steering);
  const writer = new Writer(cluster.settings, { maxBufferBytes: Infinity });
  return {
    groups: new GroupReports(cluster, control, backlogs),
    steering,
    resets,
    deadLetters: new DeadLetters(cluster, codec, writer, backlogs),
    cutter: new Cutter(cluster, control, steering),
    transplant: (cut, survey) => new Transplant({ cluster, control, steering, writer }, cut, survey),
    waiting: async (group) => (await backlogs.of(group)).waiting.length,
    topics: () => reportTopics(cluster),
    browse: (topic, options) => browse(cluster, codec, topic, options),
    untilSettled: (flow, signal) => untilSettled({ cluster, control, backlogs }, flow, signal),
    close() {
      resets.close();
      return writer.close();
    },
  };
}

async function reportTopics(cluster: Cluster): Promise<TopicReport[]> {
  const bounds = boundsNow(cluster);
  const sum = (offsets: number[]): number => offsets.reduce((total, offset) => total + offset, 0);
  const own = (await topicNames(cluster)).filter((name) => !isSideTopic(name));
  return Promise.all(
    own.sort().map(async (name) => {
      const { starts, ends } = await bounds(cluster.named(name));
      return {
        name,
        partitions: ends.length,
        records: sum(ends) - sum(starts),
        written: sum(ends),
      };
    }),
  );
}
