import { type Command, InvalidArgumentError } from 'commander';

export function integer(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^[-+]?\d+$/.test(text) ? Number(text) : NaN;
    if (value >= min && value <= max) return value;
    const range =
      min === Number.MIN_SAFE_INTEGER
        ? ''
        : max === Number.MAX_SAFE_INTEGER
          ? ` from ${min}`
          : ` from ${min} to ${max}`;
    throw new InvalidArgumentError(`It must be a whole number${range}.`);
  };
}

export const anyInteger = integer(Number.MIN_SAFE_INTEGER);

export function seconds(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('It must be a number of seconds above 0.');
  return Number(text);
}

/** Kafka's own tool reads a time without a zone as local, which rewinds to the wrong hour without a word. */
export function time(text: string): string {
  const [, local, zone] =
    /^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[-+]\d\d(?::?\d\d)?)$/.exec(text) ?? [];
  if (!local || !zone || Number.isNaN(Date.parse(`${local}Z`))) {
    throw new InvalidArgumentError(
      'It must be a time with its zone, such as 2027-01-31T12:00:00Z or 2027-01-31T13:00:00+01:00.',
    );
  }
  const offset = zone === 'Z' ? zone : `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}`;
  return `${local.replace(' ', 'T')}${local.length === 16 ? ':00' : ''}${offset}`;
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** A command that does something: it takes the options that all share, and shows examples in its help. */
export function leaf(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--data <dir>', "the instance's data folder")
    .option('--json', 'print one JSON value')
    .addHelpText('after', `\nExamples:\n${examples.map((example) => `  milepost ${example}`).join('\n')}`);
}

/** A command that acts for one tenant. */
export const tenantLeaf = (...definition: Parameters<typeof leaf>): Command =>
  leaf(...definition).option('--tenant <tenant>', "by name or id; a tenant's own key needs none");
