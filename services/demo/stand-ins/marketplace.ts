import { randomUUID } from 'node:crypto';
import { Reply } from '../../base/http/reply.ts';
import { formOf, type ProviderServer, startProviderServer } from './provider-server.ts';

export interface ListedAd {
  sellerId: string;
  /** A running total. */
  views: number;
  title?: string;
  make?: string;
  model?: string;
  year?: number;
  price?: number;
}

export interface MarketplaceStandIn extends ProviderServer {
  /** The body for `PUT /v1/marketplace`. */
  settings: { apiUrl: string; tokenUrl: string; clientId: string; clientSecret: string };
  /** By item id. */
  ads: Map<string, ListedAd>;
  /** Those that are good now. A refresh token is good once. */
  accessTokens: Set<string>;
  refreshTokens: Set<string>;
  asked: { tokens: number; ads: number; statistics: number };
  /** A test may set `status` to fail some requests for ads; it gets each one's number and ad. */
  trouble: { status?: (request: number, itemId: string) => number | undefined };
}

const MAX_PAGE = 500;

const advertisement = (itemId: string, { sellerId, title, make, model, year, price }: ListedAd): object => ({
  itemId,
  sellerId,
  title,
  attributes: { brand: make, model, constructionYear: year },
  priceModel: { modelType: 'fixed', askingPrice: price && Math.round(price * 100) },
  _links: { 'mp:advertisement-website-link': { href: `https://marketplace.example/${itemId}` } },
});

export async function startMarketplace(): Promise<MarketplaceStandIn> {
  const client = { clientId: 'milepost', clientSecret: randomUUID() };
  const ads = new Map<string, ListedAd>();
  const accessTokens = new Set<string>();
  const refreshTokens = new Set<string>();
  const asked = { tokens: 0, ads: 0, statistics: 0 };
  const trouble: MarketplaceStandIn['trouble'] = {};

  function issue(tokens: Set<string>): string {
    const token = randomUUID();
    tokens.add(token);
    return token;
  }

  function grant(form: Record<string, string | undefined>): Reply {
    asked.tokens++;
    if (form.client_id !== client.clientId || form.client_secret !== client.clientSecret)
      return Reply.json(401, { error: 'invalid_client' });
    const refreshes = form.grant_type === 'refresh_token';
    if (refreshes ? !refreshTokens.delete(form.refresh_token!) : form.grant_type !== 'client_credentials')
      return Reply.json(400, { error: 'invalid_grant' });
    return Reply.json(200, {
      token_type: 'bearer',
      access_token: issue(accessTokens),
      expires_in: 3600,
      refresh_token: refreshes ? issue(refreshTokens) : undefined,
    });
  }

  function statistics(query: URLSearchParams): Reply {
    asked.statistics++;
    const offset = Number(query.get('offset'));
    const page = [...ads].slice(offset, offset + Math.min(MAX_PAGE, Number(query.get('limit') ?? MAX_PAGE)));
    const items = page.map(([itemId, { sellerId, views }]) => ({ itemId, sellerId, views }));
    return Reply.json(200, { items, totalCount: ads.size });
  }

  function ad(itemId: string): Reply {
    asked.ads++;
    const status = trouble.status?.(asked.ads, itemId);
    if (status) return new Reply(status, '', status === 429 ? { 'retry-after': '1' } : {});
    const listed = ads.get(itemId);
    return listed ? Reply.json(200, advertisement(itemId, listed)) : new Reply(404);
  }

  const server = await startProviderServer((request, body, ownUrl) => {
    const { pathname, searchParams } = new URL(request.url!, ownUrl);
    if (request.method === 'POST' && pathname === '/oauth/token') return grant(formOf(request, body));
    if (!accessTokens.has(request.headers.authorization?.replace(/^Bearer /, '') ?? ''))
      return new Reply(401);
    const name = /^\/v2\/advertisements\/([^/]+)$/.exec(pathname)?.[1];
    if (!name) return new Reply(404);
    return name === 'statistics' ? statistics(searchParams) : ad(decodeURIComponent(name));
  });
  const settings = { apiUrl: server.url, tokenUrl: `${server.url}/oauth/token`, ...client };
  return { ...server, settings, ads, accessTokens, refreshTokens, asked, trouble };
}
