import { readFileSync } from 'node:fs';
import proxyAddress from 'proxy-addr';
import { z } from 'zod';

export type Environment = Record<string, string | undefined>;

export class SettingsError extends Error {}

/** Reads variables by a schema. `NAME_FILE` gives `NAME` from a file, and an empty value counts as none. */
export function readSettings<Shape extends z.ZodRawShape>(
  shape: Shape,
  env: Environment,
): z.infer<z.ZodObject<Shape>> {
  const given = Object.keys(shape).map((name) => [name, env[name] || fromFile(name, env[`${name}_FILE`])]);
  const result = z.object(shape).safeParse(Object.fromEntries(given), {
    error: (issue) => (issue.input === undefined ? 'it is not set' : undefined),
  });
  if (result.success) return result.data;
  // Values are never shown, since they may be secrets.
  throw new SettingsError(
    result.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join('\n'),
  );
}

function fromFile(name: string, path?: string): string | undefined {
  try {
    return path ? readFileSync(path, 'utf8').trim() : undefined;
  } catch (error) {
    throw new SettingsError(`${name}_FILE: ${(error as Error).message}`);
  }
}

const list = z.string().transform((text) =>
  text
    .split(',')
    .map((each) => each.trim())
    .filter(Boolean),
);
export const httpUrl = z.url({ protocol: /^https?$/, error: 'it must be an http:// or https:// URL' });
export const wholeNumber = (min: number, max: number): z.ZodType<number> =>
  z.coerce.number(`it must be a whole number from ${min} to ${max}`).int().min(min).max(max);

const proxies = list.transform((addresses, context) => {
  try {
    proxyAddress.compile(addresses);
  } catch {
    context.addIssue('it must be IP addresses or ranges such as 10.0.0.0/8, comma separated');
  }
  return addresses;
});

const NO_ORIGIN = 'it must be * or origins such as https://app.example.com, comma separated';
const origin = z
  .string()
  .refine(
    (text) => text === '*' || (/^https?:\/\/[^/*?#@]+\/?$/i.test(text) && URL.canParse(text)),
    NO_ORIGIN,
  )
  .transform((text) => (text === '*' ? text : new URL(text).origin));

const pem = z
  .string()
  .includes('-----BEGIN ', 'it must be PEM text; to name a file, add _FILE to the variable');

/** What `milepost up` makes by itself where it is not given. */
export const storeSettings = {
  KAFKA_BROKERS: list.pipe(
    z.array(z.string().regex(/^[^/@\s]+:\d+$/, 'it must be host:port, comma separated')).min(1),
  ),
  MONGODB_URI: z
    .string()
    .regex(/^mongodb(\+srv)?:\/\//, { error: 'it must start with mongodb:// or mongodb+srv://', abort: true })
    // Else a part of the password would be taken for the host, and be shown in errors.
    .regex(
      /^[^/]+\/\/([^@/?]*@)?[^@?]*(\?(\w+=[^&]*&?)*)?$/,
      'write @, / and ? in its password as %40, %2F and %3F',
    ),
  MILEPOST_ADMIN_KEY: z.string().min(20),
  MILEPOST_SECRET: z.string().min(32),
};

export const generalSettings = {
  KAFKA_USERNAME: z.string().optional(),
  KAFKA_PASSWORD: z.string().optional(),
  KAFKA_MECHANISM: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['plain', 'scram-sha-256', 'scram-sha-512']))
    .optional(),
  KAFKA_TLS: z.stringbool().default(false),
  KAFKA_TLS_CA: pem.optional(),
  KAFKA_TLS_CERT: pem.optional(),
  KAFKA_TLS_KEY: pem.optional(),
  KAFKA_PREFIX: z
    .string()
    .regex(/^[\w.-]{1,40}$/, 'it must be letters, digits, ".", "_" or "-"')
    .default('milepost.'),
  SCHEMA_REGISTRY_URL: httpUrl.optional(),
  MILEPOST_PUBLIC_URL: httpUrl.optional(),
  MILEPOST_ALLOW_HOSTS: list.default([]),
  MILEPOST_TRUSTED_PROXIES: proxies.default([]),
  MILEPOST_ALLOW_ORIGINS: list.pipe(z.array(origin)).default([]),
  MILEPOST_RATE_LIMIT: wholeNumber(1, 1_000_000).default(50_000),
  LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
};

export const baseSettings = { ...storeSettings, ...generalSettings };
/** For a command that can do without the stores' settings, or makes them. */
export const optionalSettings = { ...z.object(storeSettings).partial().shape, ...generalSettings };
export type Settings = z.infer<z.ZodObject<typeof baseSettings>>;
