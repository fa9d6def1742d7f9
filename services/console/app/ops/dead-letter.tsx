import type { VNode } from 'preact';
import type { DeadLetter as Letter } from '../../../../sdk/admin/reports.ts';
import {
  Card,
  Code,
  Facts,
  Json,
  Loaded,
  Notice,
  Page,
  path,
  Time,
  useAddress,
  useGet,
} from '../kit/index.ts';
import { groupRoute, groupView, TopicLink } from './reports.tsx';
import { SettleButtons } from './settle-buttons.tsx';

export function DeadLetter({ name, id }: { name: string; id: string }): VNode {
  const { go } = useAddress();
  const load = useGet<Letter>(groupRoute(name, path`/dead-letters/${id}`));
  const list = groupView(name, '/dead-letters');
  return (
    <Page
      title="Dead letter"
      parent={[name, list]}
      actions={load.data && <SettleButtons group={name} choice={{ ids: [id] }} onDone={() => go(list)} />}
    >
      <Loaded from={load}>
        {(letter) => (
          <>
            <Notice tone="bad">{letter.error}</Notice>
            <div class="columns">
              <Card title="Event">
                {letter.value === null ? (
                  <p class="muted">Its bytes cannot be decoded.</p>
                ) : (
                  <Json value={letter.value} />
                )}
              </Card>
              <Card title="Record">
                <Facts
                  of={{
                    Topic: <TopicLink name={letter.topic} />,
                    Partition: letter.partition,
                    Offset: letter.offset,
                    Key: letter.key,
                    Received: <Time at={letter.receivedAt} />,
                    Failed: <Time at={letter.failedAt} />,
                    Attempts: letter.attempts,
                    ...Object.fromEntries(
                      Object.entries(letter.headers).map(([header, value]) => [`Header ${header}`, value]),
                    ),
                  }}
                />
                {letter.bytes && (
                  <details>
                    <summary>The original bytes, in base64</summary>
                    <Code>{letter.bytes}</Code>
                  </details>
                )}
              </Card>
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
