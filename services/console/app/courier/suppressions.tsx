import { MailCheck } from 'lucide';
import type { VNode } from 'preact';
import {
  api,
  Card,
  Confirm,
  Empty,
  Page,
  PagedTable,
  path,
  Time,
  useSession,
  type Views,
} from '../kit/index.ts';

interface Suppression {
  address: string;
  answer: string;
  at: string;
}

const Lift = ({ address }: Suppression): VNode => (
  <Confirm
    label="Lift"
    title={`Send to ${address} again?`}
    kind="primary"
    opener="quiet"
    run={() => api.delete(path`/v1/suppressions/${address}`).then(() => 'Lifted.')}
  >
    Do this only if the address works now. Another hard bounce suppresses it again.
  </Confirm>
);

function Suppressions(): VNode {
  const { mayChange } = useSession();
  return (
    <Page title="Suppressions" about="Addresses and numbers that get nothing after a hard bounce.">
      <Card>
        <PagedTable<Suppression>
          label="Suppressions"
          from="/v1/suppressions"
          keyOf={({ address }) => address}
          columns={[
            { title: 'Address', cell: ({ address }) => address },
            {
              title: 'The provider’s answer',
              minor: true,
              cell: ({ answer }) => <span class="muted">{answer}</span>,
            },
            { title: 'Bounced', cell: ({ at }) => <Time at={at} ago /> },
            { cell: (suppression) => mayChange && <Lift {...suppression} /> },
          ]}
          empty={
            <Empty title="Nothing is suppressed" icon={MailCheck}>
              An address shows here when a provider says that it does not exist.
            </Empty>
          }
        />
      </Card>
    </Page>
  );
}

export const views: Views = { '/suppressions': Suppressions };
