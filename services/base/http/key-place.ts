import type { IncomingMessage } from 'node:http';

/** Where a caller that cannot send `Authorization: Bearer` has its key: the path's `{key}`, or the Basic password. */
export type KeyPlace = 'path' | 'basic';

/** The name and password of Basic auth. */
export function basicCredentials({ headers }: IncomingMessage): string[] {
  const [, encoded = ''] = /^Basic +(\S+)$/i.exec(headers.authorization ?? '') ?? [];
  return Buffer.from(encoded, 'base64').toString().split(':');
}

/** Moves the key to the usual header, so that it is checked and counted as any other. */
export function moveKey(place: KeyPlace, request: IncomingMessage & { params: object }): void {
  const key = place === 'path' ? (request.params as { key: string }).key : basicCredentials(request).at(-1);
  if (key) request.headers.authorization = `Bearer ${key}`;
}
