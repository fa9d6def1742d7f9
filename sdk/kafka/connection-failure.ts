import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { AccessDeniedError, describeError, OutageError } from '../errors.ts';

/** Why a connection ended, in words that hold no secret. Only a verdict on who we are is no outage. */
export function connectionFailure(address: string, cause: unknown, socket?: Socket): Error {
  const { name, type, code = '' } = Object(cause) as Record<string, string | undefined>;
  const words = describeError(cause);
  const denied = (what: string): Error => new AccessDeniedError(`Kafka at ${address} ${what}.`);

  if ((socket as TLSSocket | undefined)?.authorizationError)
    return denied(`has a certificate that is not trusted (${words}); give the authority that signed it`);
  if (/^ERR_SSL_.*ALERT_.*(CERTIFICATE|UNKNOWN_CA)/.test(code))
    return denied('refused the client certificate, or needs one');
  if (type === 'UNSUPPORTED_SASL_MECHANISM') return denied('does not offer this SASL mechanism');
  if (type === 'ILLEGAL_SASL_STATE') return denied('takes no username and password on this port');
  // kafkajs also calls it an authentication error when the broker goes away during the handshake.
  if (name === 'KafkaJSSASLAuthenticationError' && !/connect/i.test(words))
    return denied('refused the username or password');
  // A host with several addresses fails with an error for each, and no words of its own.
  return new OutageError(`Kafka at ${address} is unavailable: ${name === 'AggregateError' ? code : words}`);
}
