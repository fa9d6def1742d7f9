import { NotFoundError } from '../errors.ts';
import type { Cluster } from '../kafka/cluster.ts';
import { listGroupIds } from '../kafka/groups.ts';
import type { Control } from '../stage/control.ts';

/** Topics and groups are shown without the instance's prefix. Other clients' names stay as they are. */
export function shortName({ settings: { prefix } }: Cluster, name: string): string {
  return name.startsWith(prefix) ? name.slice(prefix.length) : name;
}

/** The instance's topics, without their prefix. */
export async function topicNames(cluster: Cluster): Promise<string[]> {
  const { topics } = await cluster.retrying(() => cluster.describe([]));
  const own = [...topics.keys()].filter((name) => name.startsWith(cluster.settings.prefix));
  return own.map((name) => shortName(cluster, name));
}

/** Each group's id in Kafka by its shown name. It includes paused groups that Kafka has forgotten. */
export async function groupIds(cluster: Cluster, control: Control): Promise<Map<string, string>> {
  const ids = [
    ...(await listGroupIds(cluster)),
    ...control.pausedGroups().map((name) => cluster.named(name)),
  ];
  const own = (id: string): number => Number(id.startsWith(cluster.settings.prefix));
  // Where another client's group has the same name as a stage, the stage wins.
  const entries = ids
    .sort((one, other) => own(one) - own(other))
    .map((id) => [shortName(cluster, id), id] as const);
  return new Map(entries.sort(([one], [other]) => one.localeCompare(other)));
}

export async function groupIdOf(cluster: Cluster, control: Control, name: string): Promise<string> {
  const ids = await groupIds(cluster, control);
  const id = ids.get(name);
  if (!id)
    throw new NotFoundError(
      `There is no group ${name}. The groups are: ${[...ids.keys()].join(', ') || 'none'}.`,
    );
  return id;
}
