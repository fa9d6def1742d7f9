import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { compact, href, plural } from '../kit/index.ts';
import { columnsOf } from './flow-layout.ts';
import { type Flow, groupView, perSecond, RATINGS, TopicLink } from './reports.tsx';

interface Line {
  path: string;
  busy: boolean;
}

/** A line from each group to each topic that it writes to, by where the browser has put them. */
function linesIn(map: HTMLElement, { groups, topics }: Flow): Line[] {
  const origin = map.getBoundingClientRect();
  const point = (selector: string, side: 'left' | 'right'): [number, number] | undefined => {
    const box = map.querySelector(selector)?.getBoundingClientRect();
    return box && [box[side] - origin.left, box.top + box.height / 2 - origin.top];
  };
  return groups.flatMap(({ name, writes, rate }) =>
    writes.flatMap((topic) => {
      const from = point(`[data-group="${name}"]`, 'right');
      const to = point(`[data-topic="${topic}"]`, 'left');
      if (!from || !to) return [];
      const middle = (from[0] + to[0]) / 2;
      const busy = rate > 0 && topics.some((each) => each.name === topic && each.rate > 0);
      return { path: `M${from.join()}C${middle},${from[1]} ${middle},${to[1]} ${to.join()}`, busy };
    }),
  );
}

function Reader({ group }: { group: Flow['groups'][number] }): VNode {
  const { name, rating, lag, rate, deadLetters, writes } = group;
  const { tone, label } = RATINGS[rating];
  return (
    <a class="reader" href={href(groupView(name))} data-group={name}>
      <i class={tone} />
      <span class="name">{name}</span>
      <span class="muted">{perSecond(rate)}</span>
      <small>
        <span class={rating === 'OK' ? 'unseen' : tone}>{label}, </span>
        lag {compact(lag)}
        {deadLetters > 0 && <span class="bad">, {plural(deadLetters, 'dead letter')}</span>}
        {writes.length > 0 && <span class="writes">, writes to {writes.join(' and ')}</span>}
      </small>
    </a>
  );
}

export function FlowMap({ flow }: { flow: Flow }): VNode {
  const map = useRef<HTMLDivElement>(null);
  const [lines, setLines] = useState<Line[]>([]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setLines(linesIn(map.current!, flow)));
    observer.observe(map.current!);
    return () => observer.disconnect();
  }, [flow]);

  const names = flow.topics.map(({ name }) => name);
  const columns = columnsOf(names, flow.groups);
  const others = names.filter(
    (name) => !columns.flat().includes(name) && flow.groups.some(({ topics }) => topics.includes(name)),
  );
  const topic = (name: string, place?: Record<string, number>): VNode => (
    <div key={name} class="topic" style={place}>
      <h3 data-topic={name}>
        <TopicLink name={name} />
        <span>{perSecond(flow.topics.find((each) => each.name === name)!.rate)}</span>
      </h3>
      {flow.groups
        .filter(({ topics }) => topics.includes(name))
        .map((group) => (
          <Reader key={group.name} group={group} />
        ))}
    </div>
  );

  return (
    <div class="flow">
      <div ref={map} class="drawn">
        <svg aria-hidden="true">
          {lines.map(({ path, busy }) => (
            <path d={path} class={busy ? 'busy' : ''} />
          ))}
        </svg>
        {columns.flatMap((column, x) => column.map((name, y) => topic(name, { '--x': x + 1, '--y': y + 1 })))}
      </div>
      {others.length > 0 && <div class="others">{others.map((name) => topic(name))}</div>}
    </div>
  );
}
