import { createReadStream } from 'node:fs';
import { FileError } from './file-error.ts';

export interface TextBlock {
  text: string;
  bytesRead: number;
  last: boolean;
}

export const LINE_BREAK = /\r\n|\n|\r/;
const LONGEST_LINE = 16 * 1024 * 1024;
// Each read costs a trip to another thread, and a small block's rows are collected young.
const READ_BYTES = 512 * 1024;
const BLOCK_BYTES = 64 * 1024;

/** A UTF-8 file in blocks. The last block is empty. */
export async function* readText(path: string): AsyncGenerator<TextBlock> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let bytesRead = 0;
  try {
    for await (const bytes of createReadStream(path, {
      highWaterMark: READ_BYTES,
    }) as AsyncIterable<Buffer>) {
      for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
        const block = bytes.subarray(start, start + BLOCK_BYTES);
        bytesRead += block.length;
        yield { text: decoder.decode(block, { stream: true }), bytesRead, last: false };
      }
    }
    yield { text: decoder.decode(), bytesRead, last: true };
  } catch (cause) {
    throw new FileError(`${path} cannot be read as UTF-8 text: ${(cause as Error).message}.`, { cause });
  }
}

/** The first block of a file. */
export async function readHead(path: string): Promise<string> {
  for await (const { text } of readText(path)) return text;
  return '';
}

/** A file in blocks of whole lines. Only the last block can lack its final line break. */
export async function* readWholeLines(path: string): AsyncGenerator<TextBlock> {
  let rest = '';
  for await (const { text, bytesRead, last } of readText(path)) {
    // A \r at the very end may be half of a \r\n, so it waits for the next block.
    const end = Math.max(text.lastIndexOf('\n'), text.slice(0, -1).lastIndexOf('\r')) + 1;
    if (end > 0 || last) {
      yield { text: rest + text.slice(0, end), bytesRead, last };
      rest = '';
    }
    rest += text.slice(end);
    if (rest.length > LONGEST_LINE) {
      throw new FileError(`${path} has a line of more than 16 MB; it should hold one record a line.`);
    }
  }
}

export function splitLines(text: string): string[] {
  const lines = text.includes('\r') ? text.split(LINE_BREAK) : text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/**
 * Whether a pattern occurs anywhere in a file: many times cheaper than parsing it.
 * A match and its lookarounds may reach up to 256 characters each way.
 */
export async function fileContains(path: string, pattern: RegExp): Promise<boolean> {
  const reach = 256;
  const search = new RegExp(pattern, `${pattern.flags}g`);
  let window = '';
  let from = 0;
  for await (const { text, last } of readText(path)) {
    window += text;
    const until = last ? window.length : Math.max(from, window.length - reach);
    search.lastIndex = from;
    if ((search.exec(window)?.index ?? Infinity) < until) return true;
    from = Math.min(until, reach);
    window = window.slice(until - from);
  }
  return false;
}
