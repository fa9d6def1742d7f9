import type { VNode } from 'preact';
import type { GroupReport, TopicReport } from '../../../../sdk/admin/reports.ts';
import { Badge, compact, count, href, type Load, path, type Tone, useGet } from '../kit/index.ts';

/** The API leaves the samples out, and in a list the partitions too. */
export type GroupDetail = Omit<GroupReport, 'samples'>;
export type Group = Omit<GroupDetail, 'partitions'>;

export interface Flow {
  topics: (TopicReport & { rate: number })[];
  groups: (Group & { rate: number; builtIn: boolean; writes: string[] })[];
  history: { at: string; rate: number }[];
}

export const LIVE_MS = 3000;

export const RATINGS = {
  OK: { label: 'Keeps up', tone: 'good' },
  WARN: { label: 'Falls behind', tone: 'warn' },
  STALL: { label: 'Stalled', tone: 'bad' },
  STOP: { label: 'Stopped', tone: 'bad' },
  REWIND: { label: 'Rewound', tone: 'info' },
  PAUSED: { label: 'Paused', tone: 'plain' },
} satisfies Record<Group['rating'], { label: string; tone: Tone }>;

export const useFlow = (): Load<Flow> => useGet('/v1/ops/flow', undefined, LIVE_MS);
export const perSecond = (rate: number): string => `${compact(rate)}/s`;
export const groupRoute = (group: string, part = ''): string => path`/v1/ops/groups/${group}` + part;
export const groupView = (group: string, part = ''): string => path`/groups/${group}` + part;

export function Rating({ of: { rating, members } }: { of: Group }): VNode {
  if (rating === 'OK' && members.length === 0) return <Badge>Idle</Badge>;
  return <Badge tone={RATINGS[rating].tone}>{RATINGS[rating].label}</Badge>;
}

export const GroupLink = ({ name }: { name: string }): VNode => <a href={href(groupView(name))}>{name}</a>;
export const TopicLink = ({ name }: { name: string }): VNode => (
  <a href={href(path`/topics/${name}`)}>{name}</a>
);

/** A zero recedes, so that the figures that matter stand out. */
export const Amount = ({ of }: { of: number }): VNode => <span class={of ? '' : 'muted'}>{count(of)}</span>;
