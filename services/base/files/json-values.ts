import { JSONParser, TokenType } from '@streamparser/json';
import { FileError, shown } from './file-error.ts';
import type { Chunk } from './table.ts';
import { readText, readWholeLines, splitLines } from './text-file.ts';

export interface JsonItem {
  line: number;
  value?: unknown;
  problem?: string;
}

/** The values of a JSON Lines file. A broken line spoils only itself. */
export async function* readJsonLines(path: string): AsyncGenerator<Chunk<JsonItem>> {
  let line = 0;
  for await (const { text, bytesRead } of readWholeLines(path)) {
    const rows: JsonItem[] = [];
    for (const json of splitLines(text)) {
      line++;
      if (json.trim() === '') continue;
      try {
        rows.push({ line, value: JSON.parse(json) });
      } catch (error) {
        rows.push({ line, problem: `${shown(json)} is not valid JSON (${(error as Error).message})` });
      }
    }
    yield { bytesRead, rows };
  }
}

/** The values at a JSON path (`$`, `$.*`, `$.features.*`) of a document, which is never held whole. */
export async function* readJsonDocument(path: string, selector: string): AsyncGenerator<Chunk<JsonItem>> {
  const parser = new JSONParser({ paths: [selector], keepStack: false, separator: '' });
  const itemDepth = selector.split('.').length - 1;
  const rows: JsonItem[] = [];
  let [line, itemLine, depth] = [1, 1, 0];
  parser.onToken = ({ token }) => {
    if (depth === itemDepth) itemLine = line;
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth++;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
  };
  parser.onValue = ({ value }) => rows.push({ line: itemLine, value });

  for await (const { text, bytesRead, last } of readText(path)) {
    try {
      // The parser counts no lines, so it gets them one at a time.
      for (const [index, piece] of text.split('\n').entries()) {
        if (index > 0) {
          parser.write('\n');
          line++;
        }
        parser.write(piece);
      }
      if (last && depth > 0) throw new Error('the file ends in mid-document');
      if (last) parser.end();
    } catch (cause) {
      throw new FileError(`${path} line ${line}: not valid JSON: ${(cause as Error).message}.`, { cause });
    }
    yield { bytesRead, rows: rows.splice(0) };
  }
}
