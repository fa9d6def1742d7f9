import { expect, test } from 'vitest';
import { Batcher } from '../../../sdk/batcher.ts';
import {
  BufferFullError,
  ClosedError,
  OutageError,
  PermanentError,
  SendTimeoutError,
} from '../../../sdk/errors.ts';

function recording(answer = () => [], limits = {}) {
  const batches = [];
  return { batches, batcher: new Batcher(async (items) => answer(batches.push(items)), limits) };
}

test('calls that overlap share a batch, up to its size, and close waits for them', async () => {
  const { batcher, batches } = recording();
  for (const item of 'abc') void batcher.submit([item], 400_000);
  await batcher.close();
  expect(batches).toEqual([['a', 'b'], ['c']]);
  await expect(batcher.submit(['d'], 1)).rejects.toThrow(ClosedError);
});

test('only what met an outage is sent again, ahead of newer calls', async () => {
  let later;
  const { batcher, batches } = recording((count) => {
    if (count > 1) return [];
    later = batcher.submit(['d'], 1);
    return [undefined, new OutageError('away'), new PermanentError('bad')];
  });
  const outcomes = await Promise.allSettled([...'abc'].map((item) => batcher.submit([item], 1)));
  await later;
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'fulfilled', 'rejected']);
  expect(batches[1]).toEqual(['b', 'd']);
});

test('the buffer is bounded, and a deadline frees it even if no answer comes', async () => {
  const { batcher } = recording(() => new Promise(() => {}), { maxBufferBytes: 10, timeoutMs: 20 });
  const first = batcher.submit(['a'], 10);
  await expect(batcher.submit(['b'], 1)).rejects.toThrow(BufferFullError);
  await expect(first).rejects.toThrow(SendTimeoutError);
  await expect(batcher.submit(['c'], 10)).rejects.toThrow(SendTimeoutError);
});
