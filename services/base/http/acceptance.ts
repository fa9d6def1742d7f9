import type { Rejection } from '../../../sdk/index.ts';
import { HttpError } from './problem.ts';

const MOST_REJECTED = 10_000;

/** Call it before anything is stored. A body of junk would else take seconds, and get an answer fifty times its size. */
export function reject(rejected: Rejection[], index: number, reason: string): void {
  if (rejected.push({ index, reason }) <= MOST_REJECTED) return;
  const first = rejected[0]!;
  throw new HttpError(
    422,
    `Over ${MOST_REJECTED} items are wrong, so none was taken. The first is item ${first.index}: ${first.reason}`,
  );
}

/** 202 with what was accepted, or 422 if nothing was. */
export function acceptance<Extra extends object>(
  total: number,
  rejected: Rejection[],
  extra?: Extra,
): { accepted: number; rejected: Rejection[] } {
  rejected.sort((one, other) => one.index - other.index);
  const answer = { accepted: total - rejected.length, rejected, ...extra };
  if (answer.accepted === 0) throw new HttpError(422, rejected[0]?.reason ?? 'The list is empty.', answer);
  return answer;
}
