import type { Outbound } from '../../../base/http/outbound.ts';
import { StatusJudge, unreachable } from '../answers.ts';
import type { Provider } from '../provider.ts';

export function gatewayProvider(name: string, outbound: Outbound, address: string, token?: string): Provider {
  const url = new URL(address);
  const authorization = token && `Bearer ${token}`;
  const statuses = new StatusJudge();
  return {
    name,
    send({ id, recipient, text }) {
      const headers: Record<string, string> = { 'content-type': 'application/json', 'idempotency-key': id };
      if (authorization) headers.authorization = authorization;
      return outbound
        .request({ method: 'POST', url, headers, body: JSON.stringify({ id, to: recipient.phone, text }) })
        .then(
          (answer) => statuses.judge(answer, token ? answer.text.replaceAll(token, '…') : answer.text),
          unreachable,
        );
    },
  };
}
