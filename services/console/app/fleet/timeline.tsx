import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { addDays, dayIn, formatTime, startOfDay, useSession } from '../kit/index.ts';
import type { Point } from './truck.ts';

interface TimelineProps {
  stretches: Point[][];
  slotMs: number;
  first: number;
  last: number;
  slot: number;
  /** The slider's value in words. */
  text: string;
  onMove: (slot: number) => void;
  onRest: (slot: number) => void;
}

const FULL_SPEED = 35;
const MOST_DAYS = 7;

function Picture({ stretches, slotMs, first, last }: TimelineProps): VNode {
  const { zone } = useSession();
  const width = Math.max(1, last - first);
  const xOf = ({ at }: Point): number => Math.floor(Date.parse(at) / slotMs) - first;
  const percent = (slots: number): string => `${(100 * slots) / width}%`;
  const bar = (point: Point): string => {
    const height = Math.max(0.04, Math.min(1, (point.speed ?? 0) / FULL_SPEED));
    return `M${xOf(point) - 0.5} 1h1v${-height}h-1z`;
  };

  const days: number[] = [];
  for (
    let day = addDays(dayIn(zone, first * slotMs), 1);
    startOfDay(day, zone) < last * slotMs;
    day = addDays(day, 1)
  )
    days.push(startOfDay(day, zone));
  const every = Math.ceil(days.length / MOST_DAYS);

  return (
    <div aria-hidden="true">
      <svg viewBox={`0 0 ${width} 1`} preserveAspectRatio="none">
        <path d={stretches.flat().map(bar).join('')} />
      </svg>
      {stretches.slice(1).map(([start], index) => {
        const from = xOf(stretches[index]!.at(-1)!) + 0.5;
        return <i class="gap" style={{ left: percent(from), width: percent(xOf(start!) - 0.5 - from) }} />;
      })}
      {days
        .filter((_at, index) => index % every === 0)
        .map((at) => (
          <small style={{ left: percent(at / slotMs - first) }}>
            {formatTime(at, zone, { weekday: 'short', day: 'numeric' })}
          </small>
        ))}
    </div>
  );
}

export function Timeline(props: TimelineProps): VNode {
  const { stretches, first, last, slot, text, onMove, onRest } = props;
  const picture = useMemo(() => <Picture {...props} />, [stretches]);
  // Not `change`, which a key that is held down fires faster than a browser lets the address follow.
  const rest = ({ target }: Event): void => onRest(first + (target as HTMLInputElement).valueAsNumber);
  return (
    <div class="timeline">
      {picture}
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={text}
        min={0}
        max={last - first}
        value={slot - first}
        onInput={(event) => onMove(first + event.currentTarget.valueAsNumber)}
        onPointerUp={rest}
        onKeyUp={rest}
      />
    </div>
  );
}
