import { secondsToLive } from '../lifetime.ts';
import type { Letter, Verdict } from '../provider.ts';

/** What a device is told. */
export interface Notice {
  id: string;
  message: string;
  title: string;
  body: string;
}

/** `gone`: the subscription will never work again. */
export type PushVerdict = Verdict | { kind: 'gone'; answer: string };

// Both services take 4,096 bytes. Web Push's encryption needs 103 of them, and FCM adds fields of its own.
const NOTICE_BYTES = 3500;
const TITLE_BYTES = 500;
const FOUR_WEEKS_S = 2_419_200;

export const pushTtl = (letter: Letter): number => secondsToLive(letter, FOUR_WEEKS_S);

const jsonBytes = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** Cuts between characters, so that the text takes at most `bytes` in JSON. */
function shorten(text: string, bytes: number): string {
  if (text.length <= bytes && jsonBytes(text) <= bytes) return text;
  let room = bytes - jsonBytes('…');
  let end = 0;
  for (const character of text) {
    if ((room -= jsonBytes(character) - 2) < 0) break;
    end += character.length;
  }
  return `${text.slice(0, end)}…`;
}

export function noticeOf({ id, message, subject, text }: Letter): Notice {
  const notice = { id, message, title: shorten(subject, TITLE_BYTES), body: '' };
  notice.body = shorten(text, NOTICE_BYTES - jsonBytes(notice));
  return notice;
}
