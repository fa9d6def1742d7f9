import { Building2 } from 'lucide';
import type { VNode } from 'preact';
import { useLocation } from 'preact-iso';
import { useEffect, useRef } from 'preact/hooks';
import { areas } from '../areas.ts';
import { api, href } from '../kit/api.ts';
import { useLoad } from '../kit/load.ts';
import { Card, Page } from '../kit/page.tsx';
import { type Identity, type Session, SessionContext, type Tenant } from '../kit/session.ts';
import { Empty, Loaded } from '../kit/states.tsx';
import { AreaViews, NotFound } from './area-views.tsx';
import { areaAt } from './area.ts';
import { Navigation } from './navigation.tsx';

interface ShellProps {
  identity: Identity;
  tiles: Session['tiles'];
  signOut: () => Promise<void>;
}

const BROWSER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

const NoTenant = ({ title, named }: { title: string; named?: string }): VNode => (
  <Page title={title}>
    <Card>
      <Empty title={named ? `There is no tenant ${named}` : 'There are no tenants yet'} icon={Building2}>
        This view is about one tenant. <a href="/tenants">Pick or create one.</a>
      </Empty>
    </Card>
  </Page>
);

export function Shell({ identity, tiles, signOut }: ShellProps): VNode {
  const { path, query, route } = useLocation();
  const { role } = identity;
  const isOperator = role === 'operator';
  const own = areas.filter(({ roles }) => roles.includes(role));
  const area = areaAt(own, path);
  const tenants = useLoad(async () => (isOperator ? api.all<Tenant>('/v1/tenants') : []), [role]);
  const first = tenants.data?.[0];
  const tenant = identity.tenant ?? tenants.data?.find(({ id, name }) => [id, name].includes(query.tenant!));

  // Only an operator's address names a tenant, and it always does where the view is about one.
  let redirect: string | undefined;
  if (path === '/' && own[0]) redirect = href(own[0].path);
  else if (!isOperator && query.tenant) redirect = href(path, { ...query, tenant: null });
  else if (area && !area.global && !query.tenant && first)
    redirect = href(path, { ...query, tenant: first.name });
  useEffect(() => void (redirect && route(redirect, true)), [redirect]);

  const main = useRef<HTMLElement>(null);
  const left = useRef(area);
  useEffect(() => {
    if (left.current && left.current !== area) {
      scrollTo(0, 0);
      main.current!.focus({ preventScroll: true });
    }
    left.current = area;
  }, [area]);

  const zone = (area?.global ? undefined : tenant?.timezone) ?? BROWSER_ZONE;
  const session = { ...identity, tenant, tiles, zone, mayChange: isOperator || role === 'manager' };
  // Another tenant has other ids, so a switch goes to the top of the area.
  const switchTo = (name: string): void =>
    route(href(area?.global === true ? path : (area?.path ?? '/'), { tenant: name }));
  const switcher = first && (
    <label class="switcher">
      Tenant
      <select
        value={tenant?.name ?? query.tenant ?? first.name}
        onChange={(event) => switchTo(event.currentTarget.value)}
      >
        {tenants.data!.map(({ id, name }) => (
          <option key={id} value={name}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );

  function content(): VNode {
    if (redirect) return <Loaded from={{}}>{() => null}</Loaded>;
    if (!area) return <NotFound />;
    if (area.global) return <AreaViews key={area.path} area={area} />;
    if (tenant) return <AreaViews key={`${area.path} ${tenant.id}`} area={area} />;
    return <Loaded from={tenants}>{() => <NoTenant title={area.title} named={query.tenant} />}</Loaded>;
  }

  return (
    <SessionContext.Provider value={session}>
      <div class="shell">
        <button type="button" class="skip" onClick={() => main.current!.focus()}>
          Skip to the content
        </button>
        <Navigation areas={own} current={area} switcher={switcher} signOut={signOut} />
        <main ref={main} tabIndex={-1}>
          {content()}
        </main>
      </div>
    </SessionContext.Provider>
  );
}
