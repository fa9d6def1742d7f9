import { showSettings, type TopicState } from '../../../sdk/index.ts';
import { count } from '../output.ts';
import { failed, ok, some, type Verdict, warning } from './finding.ts';

interface Found {
  name: string;
  partitions: number;
  state?: TopicState;
}

const AS_PRINTED = 'as "milepost topics" prints';

/** One verdict for each kind of fault, with the topics that have it. */
export function judgeTopics(found: Found[], brokers: number, mayCreate: boolean): Verdict[] {
  const verdicts: Verdict[] = [];
  const absent = found.filter(({ state }) => !state).map(({ name }) => name);
  if (absent.length > 0) {
    const detail = `Missing: ${some(absent)}.`;
    verdicts.push(
      mayCreate
        ? warning(detail, 'Start Milepost, which creates them.')
        : failed(detail, `Milepost may not create them. Make them ${AS_PRINTED}.`),
    );
  }
  const present = found.flatMap(({ name, partitions, state }) =>
    state ? { ...state, name, wanted: partitions } : [],
  );
  type Present = (typeof present)[number];
  function note(
    kind: typeof failed,
    has: (topic: Present) => boolean,
    what: string,
    remedy: string,
    show = (topic: Present) => topic.name,
  ): void {
    const faulty = present.filter(has);
    if (faulty.length > 0) verdicts.push(kind(`${what}: ${some(faulty.map(show))}.`, remedy));
  }
  const isStuck = (topic: Present): boolean =>
    topic.withoutLeader > 0 || topic.inSync < Math.min(topic.minInSync, topic.replicas);
  const lacks = (topic: Present): string =>
    [showSettings(topic.lackedSettings), topic.partitions < topic.wanted && `${topic.wanted} partitions`]
      .filter(Boolean)
      .join(' and ');
  const needs = (topic: Present): string => `${topic.name} needs ${lacks(topic)}`;
  const restart = 'Start the brokers that are down.';

  note(failed, isStuck, 'Too few replicas are in sync to write', restart);
  note(
    warning,
    (topic) => !isStuck(topic) && topic.inSync < topic.replicas,
    'A replica is out of sync',
    restart,
  );
  note(failed, (topic) => topic.unfit, 'Events could be lost', `Alter them ${AS_PRINTED}.`, needs);
  note(
    warning,
    (topic) => !topic.unfit && lacks(topic) !== '',
    'Smaller than planned',
    `Alter them ${AS_PRINTED}.`,
    needs,
  );
  note(
    warning,
    (topic) => topic.replicas < Math.min(3, brokers),
    'Fewer replicas than the cluster allows',
    'Add replicas with kafka-reassign-partitions.sh.',
  );
  note(
    warning,
    (topic) => topic.replicas > 2 && topic.minInSync < 2,
    'One replica alone may acknowledge',
    'Set min.insync.replicas=2 with kafka-configs.sh.',
  );

  if (verdicts.length > 0) return verdicts;
  const replicas = Math.min(...present.map((topic) => topic.replicas));
  return [ok(`${count(present.length, 'topic')}, each with ${count(replicas, 'replica')} in sync.`)];
}
