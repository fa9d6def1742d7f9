import type { IconNode } from 'lucide';
import type { ComponentChildren } from 'preact';
import type { Role } from '../kit/session.ts';

/** Components by address, such as `/trucks/:id/:tab?`. Each gets its address's parameters as props. */
export type Views = Record<string, (params: never) => ComponentChildren>;

export interface Area {
  section: string;
  title: string;
  /** It holds this address and all below it. */
  path: string;
  icon: IconNode;
  roles: Role[];
  /** Whether it is about the whole instance. Any other is about one tenant, which an operator picks. */
  global?: boolean;
  load: () => Promise<{ views: Views }>;
}

/** The area with the longest path that holds the address. */
export const areaAt = (areas: Area[], path: string): Area | undefined =>
  areas
    .filter((area) => `${path}/`.startsWith(`${area.path}/`))
    .sort((one, other) => other.path.length - one.path.length)[0];
