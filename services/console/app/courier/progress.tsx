import type { VNode } from 'preact';
import { Card, count, href, Icon, useAddress } from '../kit/index.ts';
import {
  byChannel,
  type Channel,
  CHANNELS,
  type Counts,
  ICONS,
  type Message,
  type Outcome,
  OUTCOMES,
  TONES,
} from './message.ts';

const ENDINGS = ['sent', 'failed', 'skipped'] as const;

function ChannelProgress({ channel, counts }: { channel: Channel; counts: Counts }): VNode {
  const { path } = useAddress();
  const ended = ENDINGS.reduce((sum, state) => sum + counts[state], 0);
  const total = ended + counts.pending;
  const figure = (state: Outcome): VNode | string =>
    counts[state] > 0 && (state === 'failed' || state === 'skipped') ? (
      <a class={TONES[state]} href={href(path, { channel, state })}>
        {count(counts[state])}
      </a>
    ) : (
      count(counts[state])
    );
  return (
    <Card>
      <div class="row">
        <Icon of={ICONS[channel]} />
        <h2>{CHANNELS[channel]}</h2>
        <span class="muted">{total > 0 ? `${Math.floor((100 * counts.sent) / total)}% sent` : 'Nobody'}</span>
      </div>
      <div
        class="progress"
        role="progressbar"
        aria-label={CHANNELS[channel]}
        aria-valuenow={ended}
        aria-valuemax={total}
      >
        {ENDINGS.map((state) => (
          <span
            key={state}
            class={TONES[state]}
            style={{ width: `${(100 * counts[state]) / (total || 1)}%` }}
          />
        ))}
      </div>
      <dl>
        {(Object.keys(OUTCOMES) as Outcome[]).map((state) => (
          <div key={state}>
            <dt>{OUTCOMES[state]}</dt>
            <dd>{figure(state)}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

export const Progress = ({ channels }: Message): VNode => (
  <div class="channels">
    {byChannel(channels).map(([channel, counts]) => (
      <ChannelProgress key={channel} channel={channel} counts={counts} />
    ))}
  </div>
);
