import type { VNode } from 'preact';
import { Badge, compact, count, href, type Load, path, type Tone, useGet } from '../kit/index.ts';

export interface Group {
  name: string;
  stage: boolean;
  state: string;
  rating: keyof typeof RATINGS;
  cause?: string;
  topics: string[];
  lag: number;
  lagSeconds: number;
  waiting: number;
  deadLetters: number;
  members: { id: string; clientId: string; host: string }[];
}

export interface Flow {
  topics: { name: string; partitions: number; records: number; written: number; rate: number }[];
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
} satisfies Record<string, { label: string; tone: Tone }>;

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
