import { shortenBetweenWords, visibleText } from '../../common/plain-text.ts';
import { version } from '../../package.json';
import { Redactor } from '../wire/redactor.ts';
import type { Target } from './address.ts';
import { ConnectionPool } from './connection-pool.ts';
import { Connector } from './connector.ts';
import { secretsOf } from './extra-headers.ts';
import type { Network } from './network.ts';
import { redirectError } from './proxy-refusals.ts';
import { Transfer, type HttpAnswer, type HttpRequest } from './transfer.ts';

const MAX_REDIRECTS = 3;
const MAX_QUOTED_LENGTH = 200;

/** HTTP to one instance with one token. It never repeats a request that the server may have acted on. */
export class HttpClient {
  readonly host: string;
  readonly pool: ConnectionPool;
  private readonly url: URL;
  private readonly headers: Record<string, string>;
  private readonly redactor = new Redactor();

  constructor(target: Target, network: Network) {
    this.url = new URL(target.url);
    this.host = this.url.host;
    const extra = Object.entries(target.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
    this.headers = {
      // Firewalls refuse a request that has none.
      'user-agent': `Trackily-Bridge/${version}`,
      ...Object.fromEntries(extra),
      authorization: `Bearer ${target.token}`,
    };
    this.pool = new ConnectionPool(this.url.origin, new Connector(target, network));
    this.redactor.keepAll(secretsOf(target));
  }

  /** A server's own words about a failure, fit for one sentence of ours. */
  quote(said: string): string {
    return visibleText(shortenBetweenWords(this.redactor.redactFailure(said), MAX_QUOTED_LENGTH));
  }

  /** A redirect is never remembered, even a permanent one: a maintenance page may be lifted. */
  async send(request: HttpRequest): Promise<HttpAnswer> {
    let url = this.url;
    for (let hops = 0; ; hops++) {
      const answer = await this.dispatch(url, request);
      const { status, headers } = answer;
      if (status < 300 || status >= 400) return answer;
      const next = URL.parse(String(headers['location'] ?? ''), url.href) ?? url;
      // 307 and 308 promise that the request was not acted on. So does a web server's 301 that adds a slash.
      const unrun = status === 307 || status === 308 || (status === 301 && next.href === `${url.href}/`);
      if (next.origin !== url.origin || !unrun || hops === MAX_REDIRECTS)
        throw redirectError(this, status, next);
      url = next;
    }
  }

  private dispatch(url: URL, request: HttpRequest): Promise<HttpAnswer> {
    return new Promise((resolve, reject) => {
      request.signal?.throwIfAborted();
      const { method, body, silenceMs } = request;
      const headers = { ...request.headers, ...this.headers };
      const options = {
        path: url.pathname + url.search,
        method,
        headers,
        body,
        headersTimeout: silenceMs,
        bodyTimeout: silenceMs,
        idempotent: false,
      };
      let release: (() => void) | undefined;
      const transfer = new Transfer(this.host, request, resolve, reject, () => release?.());
      this.pool.take(request.effect ?? 'read', (connection) => {
        release = () => this.pool.release(connection);
        connection.client.dispatch(options, transfer);
      });
    });
  }
}
