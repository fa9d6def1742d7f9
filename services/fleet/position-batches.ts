import { topics } from '../../sdk/index.ts';

/** What the groups that read positions have in common. */
export const POSITION_BATCHES = {
  from: topics.locations,
  // MongoDB's cost is by the document, so a backlog goes in batches that hold many fixes of each truck.
  batchSize: 130_000,
  lazy: true,
  // A batch can take a write for each of its events. Were it given up and tried again in parts while
  // MongoDB still works on it, a large fleet's backlog would only grow.
  timeoutMs: 300_000,
} as const;
