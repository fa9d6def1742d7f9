import './fleet.css';
import { Truck as TruckIcon } from 'lucide';
import type { VNode } from 'preact';
import { Badge, Empty, href, type PageOf, path, useGet, useSession } from '../kit/index.ts';

export const TruckLink = ({ id, name }: { id: string; name?: string }): VNode => (
  <a href={href(path`/trucks/${id}`)}>{name ?? id}</a>
);

export const Tags = ({ of = [] }: { of?: string[] }): VNode => (
  <span class="tags">
    {of.map((tag) => (
      <Badge key={tag}>{tag}</Badge>
    ))}
  </span>
);

/** The options of a menu of tags, if any truck has one. */
export function useTagOptions(): Record<string, string> | undefined {
  const tags = useGet<PageOf<string>>('/v1/truck-tags').data?.items;
  return tags?.length ? { '': 'All tags', ...Object.fromEntries(tags.map((tag) => [tag, tag])) } : undefined;
}

export const NoTrucks = (): VNode => (
  <Empty title="No trucks yet" icon={TruckIcon}>
    {useSession().mayChange ? (
      <>
        A truck appears with its first position. <a href={href('/phones')}>Add a phone</a>,{' '}
        <a href={href('/import')}>import a file</a>, or send one to <code>POST /v1/locations</code>.
      </>
    ) : (
      'A truck appears with its first position. A manager can add a phone or import a file.'
    )}
  </Empty>
);
