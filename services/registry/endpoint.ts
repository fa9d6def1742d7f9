export interface Call {
  params: { subject: string; version: string; id: string };
  query: URLSearchParams;
  body: unknown;
  /** Throws unless the caller has an admin key. */
  requireAdmin: () => void;
}

export type Endpoint = [
  method: 'get' | 'post' | 'put' | 'delete',
  path: string,
  answer: (call: Call) => unknown,
];
