import { LogOut, Menu } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Action } from '../kit/action.tsx';
import { href } from '../kit/api.ts';
import { Icon } from '../kit/marks.tsx';
import { useSession } from '../kit/session.ts';
import type { Area } from './area.ts';

interface NavigationProps {
  areas: Area[];
  current?: Area;
  /** Stands above the first section that is about one tenant. */
  switcher: ComponentChildren;
  signOut: () => Promise<void>;
}

export function Navigation({ areas, current, switcher, signOut }: NavigationProps): VNode {
  const { name, role, tenant } = useSession();
  const [open, setOpen] = useState(false);
  const sections = [...new Set(areas.map(({ section }) => section))];
  const firstOfTenant = areas.find(({ global }) => !global)?.section;
  return (
    <header class={`sidebar ${open ? 'open' : ''}`}>
      <div class="brand">
        <a href={href('/')}>
          <img src="/icon.svg" alt="" width="28" height="28" /> Milepost
        </a>
        <button
          type="button"
          class="quiet"
          aria-label="Menu"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <Icon of={Menu} />
        </button>
      </div>
      <nav aria-label="Areas">
        {sections.map((section) => (
          <div key={section}>
            {section === firstOfTenant && switcher}
            <p>{section}</p>
            {areas
              .filter((area) => area.section === section)
              .map((area) => (
                <a
                  key={area.path}
                  href={href(area.path)}
                  aria-current={area === current ? 'page' : undefined}
                  onClick={() => setOpen(false)}
                >
                  <Icon of={area.icon} /> {area.title}
                </a>
              ))}
          </div>
        ))}
      </nav>
      <div class="account">
        <div>
          <strong title={name}>{name}</strong>
          <small>{role === 'operator' ? role : `${role} at ${tenant?.name}`}</small>
        </div>
        <Action kind="quiet" run={signOut}>
          <Icon of={LogOut} /> <span class="unseen">Sign out</span>
        </Action>
      </div>
    </header>
  );
}
