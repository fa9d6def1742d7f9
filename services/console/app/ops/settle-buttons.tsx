import type { VNode } from 'preact';
import type { Tally } from '../../../../sdk/admin/reports.ts';
import { api, Confirm, Loaded, plural, useLoad } from '../kit/index.ts';
import { groupRoute } from './reports.tsx';

interface SettleProps {
  group: string;
  choice: { ids: string[] } | { error: string } | { all: true };
  /** Called when they have been replayed or discarded. */
  onDone?: () => void;
}

const ACTIONS = [
  {
    action: 'replay',
    label: 'Replay',
    done: 'Replayed',
    kind: 'primary',
    effect: 'will go back to this group alone, with fresh attempts.',
  },
  {
    action: 'discard',
    label: 'Discard',
    done: 'Discarded',
    kind: 'danger',
    effect: 'will be removed for good.',
  },
] as const;

/** Counted by the server, since one cause's text may be part of another's. */
const Count = ({ route, choice, effect }: { route: string; choice: object; effect: string }): VNode => (
  <Loaded from={useLoad(() => api.post<Tally>(route, { ...choice, dryRun: true }), [route, choice])}>
    {({ count }) => `${plural(count, 'dead letter')} ${effect}`}
  </Loaded>
);

export const SettleButtons = ({ group, choice, onDone }: SettleProps): VNode => (
  <>
    {ACTIONS.map(({ action, label, done, kind, effect }) => (
      <Confirm
        label={'all' in choice ? `${label} all` : label}
        title={`${label} dead letters of ${group}?`}
        kind={kind}
        run={async () => {
          const { count } = await api.post<Tally>(groupRoute(group, `/${action}`), choice);
          onDone?.();
          return `${done} ${plural(count, 'dead letter')}.`;
        }}
      >
        <Count route={groupRoute(group, `/${action}`)} choice={choice} effect={effect} />
      </Confirm>
    ))}
  </>
);
