import { objectOf, textOf } from '../wire/json.ts';
import { tryParseJson } from '../wire/parse-json.ts';
import type { ClientRequest } from './client-messages.ts';

const LASTING = new Set(['initialize', 'logging/setLevel', 'resources/subscribe', 'resources/unsubscribe']);

/** What a legacy client set up once and will not say again. A restarted app has to be told. */
export class OpeningState {
  private readonly requests = new Map<string, Buffer>();

  remember({ method, params, line }: ClientRequest, reply: (string | Buffer)[]): void {
    if (!LASTING.has(method) || 'error' in objectOf(tryParseJson(reply.join(''), { levels: 1 }))) return;
    const key = method.startsWith('resources/') ? `uri ${textOf(params['uri'])}` : method;
    if (method === 'resources/unsubscribe') this.requests.delete(key);
    else this.requests.set(key, line);
  }

  lines(): Iterable<Buffer> {
    return this.requests.values();
  }
}
