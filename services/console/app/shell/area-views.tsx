import { Compass } from 'lucide';
import type { FunctionComponent, VNode } from 'preact';
import { Route, Router, useRoute } from 'preact-iso';
import { useErrorBoundary } from 'preact/hooks';
import { href } from '../kit/api.ts';
import { useLoad } from '../kit/load.ts';
import { Card, Page } from '../kit/page.tsx';
import { Empty, Loaded, Notice } from '../kit/states.tsx';
import type { Area } from './area.ts';

export const NotFound = (): VNode => (
  <Page title="Not found">
    <Card>
      <Empty title="There is nothing for you at this address" icon={Compass}>
        <a href={href('/')}>Go to the start</a>
      </Empty>
    </Card>
  </Page>
);

function View({ view: Component }: { view: FunctionComponent }): VNode {
  return <Component {...useRoute().params} />;
}

export function AreaViews({ area }: { area: Area }): VNode {
  const [crash] = useErrorBoundary((error) => console.error(error)) as [unknown, unknown];
  const { data, error } = useLoad(area.load, [area.path]);
  // An upgrade removes the files that a page from before it asks for.
  if (crash ?? (error && !data))
    return (
      <Notice tone="bad">
        This view could not be shown.{' '}
        <button type="button" class="link" onClick={() => location.reload()}>
          Reload the page
        </button>
      </Notice>
    );
  return (
    <Loaded from={{ data }}>
      {({ views }) => (
        <Router>
          {Object.entries(views).map(([path, view]) => (
            <Route path={path} component={View} view={view as FunctionComponent} />
          ))}
          <Route default component={NotFound} />
        </Router>
      )}
    </Loaded>
  );
}
