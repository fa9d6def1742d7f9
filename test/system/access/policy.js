// Who may call what. It is written apart from the routes' own rules, so that a slip in one of them shows.

export const PUBLIC = [
  'DELETE /v1/session',
  'GET /healthz',
  'GET /metrics',
  'GET /openapi.json',
  'GET /readyz',
  'GET /unsubscribe/{token}',
  'GET /v1/console',
  'GET /v1/push-key',
  'POST /unsubscribe/{token}',
  'POST /v1/lead-sources/{id}/leads',
  'POST /v1/session',
  'POST /v1/sign-in-links',
  'POST /v1/sms-reports/twilio/{letter}',
];

const OPERATORS = ['admin key', 'operator'];
const MANAGERS = [...OPERATORS, 'tenant key', 'manager'];
const READERS = [...MANAGERS, 'read key', 'viewer'];
const DEALERS = ['dealer key', 'dealer'];
const SENDERS = [...MANAGERS, 'send key'];

export const FOR_OPERATORS = /^\w+ \/v1\/(ops|tenants)(\/|$)/;
/** They concern the caller, and no tenant's data. */
export const ABOUT_THE_CALLER = /^(GET \/v1\/(window|session)|POST \/v1\/console-links)$/;

/** The first that matches holds. */
const RULES = [
  [FOR_OPERATORS, OPERATORS],
  [/^\w+ \/v1\/(keys|users|erasures)(\/|$)/, MANAGERS],
  [/^GET \/v1\/window$/, [...READERS, ...DEALERS, 'send key', 'truck key']],
  [/^GET \/v1\/session$/, [...READERS, ...DEALERS]],
  [/^POST \/v1\/console-links$/, ['admin key', 'tenant key', 'read key', 'dealer key']],
  [/^POST \/v1\/(locations|events)$/, [...SENDERS, 'truck key']],
  [/^\w+ \/v1\/phones\/(traccar|osmand|owntracks|overland)/, ['truck key']],
  [/^POST \/v1\/(messages|ad-stats)$/, SENDERS],
  [/^GET \/v1\/(tenant|leads|dealers|ads)(\/|$)/, [...READERS, ...DEALERS]],
  [/^GET /, READERS],
  [/^/, MANAGERS],
];

export const whoMayCall = (name) => RULES.find(([pattern]) => pattern.test(name))[1];
