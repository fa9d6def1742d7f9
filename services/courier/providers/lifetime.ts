import type { Letter } from './provider.ts';

/** How long a provider may keep a letter that it cannot hand over yet. */
export const secondsToLive = ({ expiresAt = Infinity }: Letter, longest: number): number =>
  Math.max(1, Math.min(longest, Math.floor((expiresAt - Date.now()) / 1000)));
