import type { VNode } from 'preact';
import {
  api,
  Card,
  Empty,
  Erase,
  Field,
  FormDialog,
  href,
  linesOf,
  Loaded,
  Page,
  path,
  Tabs,
  Time,
  useGet,
  useSession,
} from '../kit/index.ts';
import { AddPhone } from './add-phone.tsx';
import { Events } from './events.tsx';
import { DistanceByDay, Episodes } from './movement.tsx';
import { Tags } from './parts.tsx';
import { Track } from './track.tsx';
import { type Truck } from './truck.ts';

type Named = Omit<Truck, 'last'> & Partial<Truck>;

const Rename = ({ id, name, tags }: Named): VNode => (
  <FormDialog<{ name?: string; tags?: string }>
    label="Name and tags"
    submit="Save"
    onSubmit={async (values) => {
      await api.patch(path`/v1/trucks/${id}`, { name: values.name ?? null, tags: linesOf(values.tags) });
      return 'Saved.';
    }}
  >
    <Field label="Name" name="name" initial={name} hint="Shown in place of its id." />
    <Field label="Tags" name="tags" rows={4} initial={tags?.join('\n')} hint="One a line." />
  </FormDialog>
);

function Tab({ truck, tab }: { truck: Truck; tab?: string }): VNode {
  if (tab === 'events')
    return (
      <Card>
        <Events truck={truck.id} />
      </Card>
    );
  if (tab === 'trips' || tab === 'stops' || tab === 'visits')
    return <Episodes key={tab} truck={truck} kind={tab} />;
  return (
    <>
      <Track truck={truck} />
      <DistanceByDay id={truck.id} />
    </>
  );
}

export function TruckPage({ id, tab }: { id: string; tab?: string }): VNode {
  const { mayChange } = useSession();
  const here = path`/trucks/${id}`;
  const load = useGet<Named>(`/v1${here}`, {}, 5000);
  const { name, tags, last } = load.data ?? {};
  return (
    <Page
      title={name ?? id}
      parent={['Trucks', '/trucks']}
      badge={<Tags of={tags} />}
      about={
        last && (
          <>
            {name && `${id} · `}Reported <Time at={last.at} ago />
          </>
        )
      }
      actions={
        load.data && (
          <>
            {mayChange && <Rename {...load.data} />}
            <AddPhone truck={id} />
            {last && (
              <a class="button" href={href('/map', { truck: id })}>
                On the live map
              </a>
            )}
            <Erase kind="truck" who={[id]} back="/trucks">
              Its positions, trips, events and name go, and its phones' keys stop working.
            </Erase>
          </>
        )
      }
    >
      <Loaded from={load}>
        {(truck) =>
          last ? (
            <>
              <Tabs
                tabs={[
                  ['Track', here],
                  ['Trips', `${here}/trips`],
                  ['Stops', `${here}/stops`],
                  ['Visits', `${here}/visits`],
                  ['Events', `${here}/events`],
                ]}
              />
              <Tab key={id} truck={{ ...truck, last }} tab={tab} />
            </>
          ) : (
            <Card>
              <Empty title="No position yet">Its track begins with the first that it sends.</Empty>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}
