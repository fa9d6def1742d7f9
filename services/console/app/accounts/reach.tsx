import type { VNode } from 'preact';
import { type Column, Filter, type Query, useAddress, useSession } from '../kit/index.ts';

/** Lets an operator widen a list from the chosen tenant to the whole instance. */
export function useReach(): { filter?: VNode; query: Query; columns: Column<{ tenant?: string }>[] } {
  const { role, tenant } = useSession();
  const { reach } = useAddress().query;
  if (role !== 'operator') return { query: {}, columns: [] };
  return {
    filter: (
      <Filter
        label="Show"
        name="reach"
        options={{ '': `Of ${tenant!.name}`, all: 'Of the whole instance' }}
      />
    ),
    query: reach ? { tenant: null } : {},
    columns: reach ? [{ title: 'Tenant', minor: true, cell: (row) => <code>{row.tenant ?? '–'}</code> }] : [],
  };
}
