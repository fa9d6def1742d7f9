import { useLocation } from 'preact-iso';
import { href, type Query } from './api.ts';

interface Address {
  path: string;
  query: Record<string, string | undefined>;
  /** Changes some of the query, such as a filter, without a step in the history. */
  setQuery: (changes: Query) => void;
  go: (to: string, query?: Query) => void;
}

export function useAddress(): Address {
  const { path, query, route } = useLocation();
  return {
    path,
    query,
    setQuery: (changes) => route(href(path, { ...query, ...changes }), true),
    go: (to, query) => route(href(to, query)),
  };
}
