import { useLayoutEffect, useState } from 'preact/hooks';
import { api, ApiError, type Query } from './api.ts';

/** Neither is set while it loads. Both are set when a poll has failed and the data is stale. */
export interface Load<Data> {
  data?: Data;
  error?: Error;
}

const REFRESH = 'milepost:refresh';

/** Loads everything on the screen again. Forms and buttons call it when their work is done. */
export const refresh = (): void => void dispatchEvent(new Event(REFRESH));

const isRefusal = (error: unknown): boolean =>
  error instanceof ApiError && [401, 403, 404].includes(error.status);

/** Loads when `inputs` (JSON values) change, and again `everyMs` after each answer while the tab is visible. */
export function useLoad<Data>(
  load: (signal: AbortSignal) => Promise<Data>,
  inputs: unknown[],
  everyMs?: number,
): Load<Data> {
  const key = JSON.stringify(inputs);
  const [state, setState] = useState<Load<Data> & { key: string }>({ key });

  useLayoutEffect(() => {
    let current: AbortController | undefined;
    let timer: number | undefined;
    const stop = (): void => {
      current?.abort();
      clearTimeout(timer);
    };
    const later = (): void => {
      if (everyMs) timer = setTimeout(() => (document.hidden ? later() : run()), everyMs);
    };
    function run(): void {
      stop();
      const { signal } = (current = new AbortController());
      const settle = (next: (kept?: Data) => Load<Data>): void => {
        if (signal.aborted) return;
        setState((last) => ({ key, ...next(last.key === key ? last.data : undefined) }));
        later();
      };
      load(signal).then(
        (data) => settle(() => ({ data })),
        (error: Error) => settle((kept) => ({ error, data: isRefusal(error) ? undefined : kept })),
      );
    }
    run();
    addEventListener(REFRESH, run);
    return () => {
      stop();
      removeEventListener(REFRESH, run);
    };
  }, [key, everyMs]);

  return state.key === key ? state : {};
}

export const useGet = <Data>(to: string, query?: Query, everyMs?: number): Load<Data> =>
  useLoad((signal) => api.get<Data>(to, query, signal), [to, query], everyMs);
