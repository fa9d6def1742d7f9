import type { VNode } from 'preact';
import { href, type PageOf, Page, useGet, useSession, type Views } from '../kit/index.ts';
import { AdView } from './ad-view.tsx';
import { Overview } from './overview.tsx';
import { PeriodPicker } from './period.tsx';

function OwnAds(): VNode {
  const dealer = useSession().dealer!;
  // A dealer's list holds that dealer alone, or nobody if the tenant has not listed it.
  const listed = useGet<PageOf<{ name?: string }>>('/v1/dealers').data;
  return (
    <Page
      title="Your ads"
      about={listed ? (listed.items[0]?.name ?? dealer) : '\u00a0'}
      actions={
        <>
          <PeriodPicker />
          <a class="button" href={href('/leads')}>
            Your leads
          </a>
        </>
      }
    >
      <Overview dealer={dealer} />
    </Page>
  );
}

const OwnAd = ({ ad }: { ad: string }): VNode => (
  <AdView dealer={useSession().dealer!} ad={ad} parent={['Your ads', '/ads']} />
);

export const views: Views = { '/ads': OwnAds, '/ads/:ad': OwnAd };
