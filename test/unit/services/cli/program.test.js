import { expect, test } from 'vitest';
import { programFor } from '../../../../services/cli/program.ts';

const namesIn = ({ commands }) => commands.map((command) => command.name());

test('the help lists just the commands that there are, and each is loaded by its name', async () => {
  const names = namesIn(await programFor());
  expect(namesIn(await programFor(['--help']))).toEqual(names);
  for (const name of names) {
    const { commands } = await programFor(['help', name]);
    expect(commands.find((command) => command.name() === name).description(), name).not.toBe('');
  }
});
