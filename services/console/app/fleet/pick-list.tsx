import { X } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count, Icon } from '../kit/index.ts';

interface PickListProps<Item> {
  label: string;
  items: Item[];
  chosen?: string;
  onPick: (item: Item) => void;
  children: (item: Item) => ComponentChildren;
}

const PAGE = 50;

/** The list beside a map. The map has all of the items anyway, so it is paged here. */
export function PickList<Item extends { id: string }>(props: PickListProps<Item>): VNode {
  const { label, items, chosen, onPick, children } = props;
  const [wanted, setStart] = useState(0);
  const start = wanted < items.length ? wanted : 0;
  const shown = items.slice(start, start + PAGE);
  const turn = (text: string, to: number): VNode => {
    const exists = to >= 0 && to < items.length;
    return (
      <button type="button" class="quiet" aria-disabled={!exists} onClick={() => exists && setStart(to)}>
        {text}
      </button>
    );
  };
  return (
    <>
      <ul key={start} class="picks" aria-label={label}>
        {shown.map((item) => (
          <li key={item.id}>
            <button type="button" aria-pressed={item.id === chosen} onClick={() => onPick(item)}>
              {children(item)}
            </button>
          </li>
        ))}
        {items.length === 0 && <li class="empty">Nothing matches.</li>}
      </ul>
      {items.length > PAGE && (
        <nav class="pager" aria-label={`Pages of ${label}`}>
          <span class="muted">
            {count(start + 1)}–{count(start + shown.length)} of {count(items.length)}
          </span>
          {turn('Back', start - PAGE)}
          {turn('Next', start + PAGE)}
        </nav>
      )}
    </>
  );
}

export const Names = ({ name, note }: { name: string; note: ComponentChildren }): VNode => (
  <span class="names">
    <strong>{name}</strong>
    <small>{note}</small>
  </span>
);

export const Search = ({
  label,
  value = '',
  onInput,
}: {
  label: string;
  value?: string;
  onInput: (text: string) => void;
}): VNode => (
  <input
    type="search"
    aria-label={label}
    placeholder={label}
    defaultValue={value}
    onInput={(event) => onInput(event.currentTarget.value)}
  />
);

interface PopupProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** About what was picked. Leaflet's own popups would read a name as HTML. */
export const Popup = ({ title, onClose, children }: PopupProps): VNode => (
  <section class="map-popup" aria-label={title}>
    <header>
      <h2>{title}</h2>
      <button type="button" class="quiet" aria-label="Close" onClick={onClose}>
        <Icon of={X} />
      </button>
    </header>
    {children}
  </section>
);
