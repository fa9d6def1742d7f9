import { BellRing } from 'lucide';
import type { VNode } from 'preact';
import {
  Action,
  api,
  Badge,
  Card,
  Confirm,
  Icon,
  Notice,
  path,
  Table,
  useLoad,
  useSession,
} from '../kit/index.ts';
import { allowPush, ownSubscription, pushHindrance } from './browser-push.ts';
import type { Recipient } from './recipient-form.tsx';

type Device = Recipient['push'][number];

export function Devices({ id, push, channels }: Recipient): VNode {
  const { mayChange, tenant } = useSession();
  const own = useLoad(() => ownSubscription(tenant!.id, id), [id]).data;
  const isOwn = ({ endpoint }: Device): boolean => !!own && endpoint === own.endpoint;
  const hindrance = pushHindrance();

  async function remove(device: Device): Promise<void> {
    await api.delete(path`/v1/recipients/${id}/push`, undefined, { query: device });
    if (isOwn(device)) await own!.unsubscribe();
  }

  const allowing = (
    <Action
      kind="primary"
      run={() => allowPush(tenant!.id, id).then(() => 'This browser now gets the recipient’s push.')}
    >
      <Icon of={BellRing} /> Allow push here
    </Action>
  );
  return (
    <Card title="Push" about={hindrance} actions={mayChange && !hindrance && !push.some(isOwn) && allowing}>
      {!channels.push && <Notice tone="warn">This person has opted out of push.</Notice>}
      <Table<Device>
        label="Devices"
        rows={push}
        keyOf={({ endpoint, fcmToken }) => endpoint ?? fcmToken!}
        columns={[
          {
            title: 'Device',
            cell: (device) => (
              <>
                {device.endpoint ? `A browser, by ${new URL(device.endpoint).hostname}` : 'An app, by FCM'}{' '}
                {isOwn(device) && <Badge tone="good">this one</Badge>}
              </>
            ),
          },
          {
            cell: (device) =>
              mayChange && (
                <Confirm label="Remove" title="Remove this device?" opener="quiet" run={() => remove(device)}>
                  It gets no push until it subscribes again.
                </Confirm>
              ),
          },
        ]}
        empty={<p class="muted">No device gets this recipient’s push yet.</p>}
      />
    </Card>
  );
}
