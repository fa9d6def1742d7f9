import { CircleAlert, type IconNode, Inbox } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { type Load, refresh } from './load.ts';
import { Icon, type Tone } from './marks.tsx';

export const Notice = ({ tone = 'info', children }: { tone?: Tone; children: ComponentChildren }): VNode => (
  <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
    <Icon of={CircleAlert} />
    <div>{children}</div>
  </div>
);

interface EmptyProps {
  title: string;
  icon?: IconNode;
  /** How to fill it. */
  children?: ComponentChildren;
}

export const Empty = ({ title, icon = Inbox, children }: EmptyProps): VNode => (
  <div class="empty">
    <Icon of={icon} />
    <strong>{title}</strong>
    <div>{children}</div>
  </div>
);

interface LoadedProps<Data> {
  from: Load<Data>;
  children: (data: Data) => ComponentChildren;
}

/** The loading and error states of a load. Data that a failed poll left stale stays, under the error. */
export const Loaded = <Data,>({ from: { data, error }, children }: LoadedProps<Data>): VNode => (
  <>
    {error && (
      <Notice tone="bad">
        {error.message} {data !== undefined && 'This is the last that was loaded. '}
        <button type="button" class="link" onClick={refresh}>
          Try again
        </button>
      </Notice>
    )}
    {data !== undefined
      ? children(data)
      : !error && <div class="loading" role="status" aria-label="Loading" aria-busy="true" />}
  </>
);
