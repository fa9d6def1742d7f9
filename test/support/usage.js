import { ps } from './processes.js';

/** A process's processor seconds so far, and its resident MB now. */
export function usageOf(pid) {
  const seconds = ps(pid, 'time')
    .split(':')
    .reduce((sum, part) => sum * 60 + Number(part), 0);
  return { seconds, megabytes: Math.round(ps(pid, 'rss') * 1.024e-3) };
}
