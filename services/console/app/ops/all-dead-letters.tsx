import type { VNode } from 'preact';
import { Loaded, Page, type Views } from '../kit/index.ts';
import { Causes, NoDeadLetters } from './dead-letters.tsx';
import { useFlow } from './reports.tsx';

const AllDeadLetters = (): VNode => (
  <Page title="Dead letters" about="Events that a group could not handle, by group and cause.">
    <Loaded from={useFlow()}>
      {({ groups }) => {
        const failing = groups.flatMap(({ name, deadLetters }) => (deadLetters > 0 ? name : [])).sort();
        return failing.length > 0 ? (
          failing.map((name) => <Causes key={name} group={name} title={name} />)
        ) : (
          <NoDeadLetters />
        );
      }}
    </Loaded>
  </Page>
);

export const views: Views = { '/dead-letters': AllDeadLetters };
