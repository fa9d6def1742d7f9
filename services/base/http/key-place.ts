import type { IncomingMessage } from 'node:http';

/** Where a caller that cannot send `Authorization: Bearer` has its key: the path's `{key}`, or the Basic password. */
export type KeyPlace = 'path' | 'basic';

/** Moves the key to the usual header, so that it is checked and counted as any other. */
export function moveKey(place: KeyPlace, { headers, params }: IncomingMessage & { params: object }): void {
  const [, basic = ''] = /^Basic +(\S+)$/i.exec(headers.authorization ?? '') ?? [];
  const key =
    place === 'path'
      ? (params as { key: string }).key
      : Buffer.from(basic, 'base64').toString().split(':').at(-1);
  if (key) headers.authorization = `Bearer ${key}`;
}
