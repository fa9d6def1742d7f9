import type { IconNode } from 'lucide';
import { type ComponentChildren, h, type VNode } from 'preact';
import { dateTime, duration } from './format.ts';
import { useSession } from './session.ts';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';

export const Icon = ({ of }: { of: IconNode }): VNode => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    {of.map(([tag, attributes]) => h(tag, attributes as object))}
  </svg>
);

export const Badge = ({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }): VNode => (
  <span class={`badge ${tone}`}>{children}</span>
);

/** A time with its zone; with `ago`, its age, and the time as a tooltip. */
export function Time({ at, ago }: { at?: string | number | null; ago?: boolean }): VNode {
  const { zone } = useSession();
  if (at == null) return <span class="muted">–</span>;
  const date = new Date(at);
  const seconds = (Date.now() - date.getTime()) / 1000;
  const age = seconds < -5 ? `in ${duration(-seconds)}` : `${duration(Math.max(0, seconds))} ago`;
  return (
    <time dateTime={date.toISOString()} title={ago ? dateTime(at, zone) : undefined}>
      {ago ? age : dateTime(at, zone)}
    </time>
  );
}
