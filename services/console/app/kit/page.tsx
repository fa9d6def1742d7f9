import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { useAddress } from './address.ts';
import { href } from './api.ts';
import type { Tone } from './marks.tsx';

interface Titled {
  title: string;
  about?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

interface PageProps extends Titled {
  /** The list that this view belongs to. */
  parent?: [title: string, to: string];
  badge?: ComponentChildren;
}

export function Page({ title, about, actions, parent, badge, children }: PageProps): VNode {
  useEffect(() => void (document.title = `${title} · Milepost`), [title]);
  return (
    <>
      <header class="page-head">
        <div>
          {parent && (
            <a class="parent" href={href(parent[1])}>
              ← {parent[0]}
            </a>
          )}
          <div class="row">
            <h1>{title}</h1>
            {badge}
          </div>
          {about && <p class="muted">{about}</p>}
        </div>
        <div class="row">{actions}</div>
      </header>
      {children}
    </>
  );
}

/** A table or an element of class `flush` that is a direct child reaches the card's edges. */
export const Card = ({ title, about, actions, children }: Partial<Titled>): VNode => (
  <section class="card">
    {(title ?? actions) && (
      <header>
        <div>
          {title && <h2>{title}</h2>}
          {about && <p class="muted">{about}</p>}
        </div>
        <div class="row">{actions}</div>
      </header>
    )}
    {children}
  </section>
);

/** Each tab is a link to an address of its own. */
export function Tabs({ tabs }: { tabs: [title: ComponentChildren, to: string][] }): VNode {
  const { path } = useAddress();
  return (
    <nav class="tabs" aria-label="Parts of this view">
      {tabs.map(([title, to]) => (
        <a key={to} href={href(to)} aria-current={to === path ? 'page' : undefined}>
          {title}
        </a>
      ))}
    </nav>
  );
}

export const Stats = ({ children }: { children: ComponentChildren }): VNode => (
  <dl class="stats">{children}</dl>
);

interface StatProps {
  label: string;
  value: ComponentChildren;
  note?: ComponentChildren;
  tone?: Tone;
}

export const Stat = ({ label, value, note, tone }: StatProps): VNode => (
  <div>
    <dt>{label}</dt>
    <dd class={`value ${tone ?? ''}`}>{value}</dd>
    {note && <dd class="muted">{note}</dd>}
  </div>
);

/** Labelled values; those that are null or undefined are left out. */
export const Facts = ({ of }: { of: Record<string, ComponentChildren> }): VNode => (
  <dl class="facts">
    {Object.entries(of).flatMap(([label, value]) =>
      value == null ? [] : [<dt key={label}>{label}</dt>, <dd key={`${label}:`}>{value}</dd>],
    )}
  </dl>
);
