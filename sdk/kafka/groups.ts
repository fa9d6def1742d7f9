import protocol from 'kafkajs/src/consumer/assignerProtocol.js';
import type { Cluster } from './cluster.ts';
import type { Assignment } from './member.ts';
import { check, exchange } from './protocol.ts';

export interface GroupMember {
  id: string;
  clientId: string;
  host: string;
  assignment: Assignment;
}

export interface Membership {
  /** Kafka's word: Stable, Empty, PreparingRebalance, CompletingRebalance, or Dead for an unknown group. */
  state: string;
  /** The assigner that the members agreed on; empty during a rebalance. */
  protocol: string;
  members: GroupMember[];
}

interface Described {
  errorCode: number;
  state: string;
  protocolType: string;
  protocol: string;
  members: { memberId: string; clientId: string; clientHost: string; memberAssignment: Buffer }[];
}

/** Every consumer group, other clients' too. Each broker knows only those that it coordinates. */
export function listGroupIds(cluster: Cluster): Promise<string[]> {
  return cluster.retrying(async () => {
    const ids: string[] = [];
    for (const broker of (await cluster.describe([cluster.named('control')])).brokers) {
      const answer = await cluster.send<{
        errorCode: number;
        groups: { groupId: string; protocolType: string }[];
      }>(broker, exchange('ListGroups', {}));
      check(answer, 'the list of groups');
      ids.push(...answer.groups.filter(isConsumer).map(({ groupId }) => groupId));
    }
    return ids;
  });
}

export function describeMembership(cluster: Cluster, groupId: string): Promise<Membership> {
  return cluster.retrying(async () => {
    const request = exchange('DescribeGroups', { groupIds: [groupId] });
    const group = (await cluster.sendToCoordinator<{ groups: Described[] }>(groupId, request)).groups[0]!;
    check(group, `group ${groupId}`);
    const members = group.members.map(({ memberId, clientId, clientHost, memberAssignment }) => ({
      id: memberId,
      clientId,
      host: clientHost.replace(/^\//, ''),
      assignment: (isConsumer(group) && protocol.MemberAssignment.decode(memberAssignment)?.assignment) || {},
    }));
    return { state: group.state, protocol: group.protocol, members };
  });
}

export function deleteGroupId(cluster: Cluster, groupId: string): Promise<void> {
  return cluster.retrying(async () => {
    const request = exchange('DeleteGroups', [groupId]);
    const { results } = await cluster.sendToCoordinator<{ results: { errorCode: number }[] }>(
      groupId,
      request,
    );
    check(results[0]!, `to delete group ${groupId}`);
  });
}

// A group that only ever had offsets committed for it has no type.
const isConsumer = ({ protocolType }: { protocolType: string }): boolean =>
  ['consumer', ''].includes(protocolType);
