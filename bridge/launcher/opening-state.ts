import { textOf } from '../wire/json.ts';
import type { ClientRequest } from './client-messages.ts';

/** What a legacy client set up once and will not say again. A restarted app has to be told. */
export class OpeningState {
  private readonly requests = new Map<string, Buffer>();

  remember({ method, params, line }: ClientRequest): void {
    if (method === 'initialize' || method === 'logging/setLevel') this.requests.set(method, line);
    else if (method === 'resources/subscribe') this.requests.set(`uri ${textOf(params['uri'])}`, line);
    else if (method === 'resources/unsubscribe') this.requests.delete(`uri ${textOf(params['uri'])}`);
  }

  lines(): Iterable<Buffer> {
    return this.requests.values();
  }
}
