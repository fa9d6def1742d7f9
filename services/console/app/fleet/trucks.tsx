import type { VNode } from 'preact';
import {
  addDays,
  Card,
  dayIn,
  Empty,
  Field,
  fieldError,
  Filter,
  FormDialog,
  href,
  Page,
  PagedTable,
  rangeOfDays,
  Time,
  useAddress,
  useSession,
  type Views,
} from '../kit/index.ts';
import { AddPhone } from './add-phone.tsx';
import { NoTrucks, Tags, TruckLink, useTagOptions } from './parts.tsx';
import { TruckPage } from './truck-page.tsx';
import { coordinates, kmh, type Truck } from './truck.ts';

function TripReport(): VNode {
  const { zone } = useSession();
  const today = dayIn(zone);
  function download({ first, last }: { first: string; last: string }): void {
    if (last < first) throw fieldError('last', 'This is before the first day.');
    location.assign(href('/v1/reports/trips', rangeOfDays(first, last, zone)));
  }
  return (
    <FormDialog label="Trip report" submit="Download CSV" onSubmit={download}>
      <p class="muted">All trucks' trips that start on these days, in {zone}.</p>
      <Field
        label="First day"
        name="first"
        type="date"
        max="9999-01-01"
        required
        initial={addDays(today, -6)}
      />
      <Field label="Last day" name="last" type="date" max="9999-01-01" required initial={today} />
    </FormDialog>
  );
}

function Trucks(): VNode {
  const { search, tag } = useAddress().query;
  const tagOptions = useTagOptions();
  return (
    <Page
      title="Trucks"
      about="Each with its last position. Open one for its track, trips and stops."
      actions={
        <>
          <TripReport />
          <AddPhone opener="primary" />
        </>
      }
    >
      <div class="row">
        <Filter label="Search by id or name" name="search" />
        {tagOptions && <Filter label="Tag" name="tag" options={tagOptions} />}
      </div>
      <Card>
        <PagedTable<Truck>
          label="Trucks"
          from="/v1/trucks"
          query={{ search, tag }}
          everyMs={5000}
          columns={[
            { title: 'Truck', cell: ({ id }) => <TruckLink id={id} /> },
            { title: 'Name', cell: ({ name }) => name },
            { title: 'Tags', minor: true, cell: ({ tags }) => <Tags of={tags} /> },
            { title: 'Position', minor: true, number: true, cell: ({ last }) => coordinates(last) },
            {
              title: 'Speed',
              minor: true,
              number: true,
              cell: ({ last }) => (last.speed === undefined ? '–' : kmh(last.speed)),
            },
            { title: 'Reported', number: true, cell: ({ last }) => <Time at={last.at} ago /> },
          ]}
          empty={
            (search ?? tag) ? (
              <Empty title="No truck matches">Try fewer words, or another tag.</Empty>
            ) : (
              <NoTrucks />
            )
          }
        />
      </Card>
    </Page>
  );
}

export const views: Views = { '/trucks': Trucks, '/trucks/:id/:tab?': TruckPage };
