import { z } from 'zod';
import { text } from '../base/http/shapes.ts';

/** Where a value is in JSON, such as `buyer.phones.0`. Of several, the first that has a value counts. */
export type Paths = string | string[];

export const pathsShape = z.union([text(200), z.array(text(200)).min(1).max(5)]);

export function follow(json: unknown, path: string): unknown {
  let value = json;
  for (const step of path.split('.')) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, step)) return undefined;
    value = (value as Record<string, unknown>)[step];
  }
  return value;
}

export function valueAt(json: unknown, paths: Paths): string | number | undefined {
  for (const path of typeof paths === 'string' ? [paths] : paths) {
    const value = follow(json, path);
    if (typeof value === 'number' || (typeof value === 'string' && value.trim() !== '')) return value;
  }
  return undefined;
}
