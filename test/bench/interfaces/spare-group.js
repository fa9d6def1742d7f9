import { connect, defineStage, topics } from '../../../sdk/index.ts';

export const idleStage = (name) => defineStage({ name, from: topics.messages, handle() {} });

/** A group that has offsets and no members, to be deleted. */
export async function spareGroup({ connection }, name) {
  const client = connect(connection);
  await client.run(idleStage(name)).finally(() => client.close());
  return name;
}
