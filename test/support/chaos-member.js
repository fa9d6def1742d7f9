// A member whose handler fails by a seeded rule, and notes each success before it returns.
import { hash } from 'node:crypto';
import { openSync, writeSync } from 'node:fs';
import { pino } from 'pino';
import { connect, defineStage, defineTopic, PermanentError } from '../../dist/sdk/index.js';

const { connection, topic, group, notes } = JSON.parse(process.env.CHAOS);
const file = openSync(notes, 'a');
const chance = (text) => parseInt(hash('sha1', `seed 1:${text}`).slice(0, 6), 16) / 2 ** 24;

const client = connect({ ...connection, log: pino({ level: 'silent' }) });
process.once('SIGTERM', () => client.close());
await client.run(
  defineStage({
    name: group,
    from: defineTopic(topic),
    retryUnitMs: 20,
    attempts: 3,
    async handle({ n }, { received }) {
      await new Promise((resolve) => setTimeout(resolve, 5));
      const failing = chance(`${n}:${received.attempt}`) < 0.05;
      const hopeless = chance(n) < 0.001;
      if (failing && !hopeless && received.attempt < 3) throw new Error('by chance');
      writeSync(file, `${n} ${failing || hopeless ? 'dead' : 'handled'}\n`);
      if (failing || hopeless) throw new PermanentError('for good');
    },
  }),
);
console.log('joined');
