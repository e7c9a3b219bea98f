import type { RequestOptions } from '../upstream/sender.ts';
import { textOf, type JsonObject } from '../wire/json.ts';
import type { Redactor } from '../wire/redactor.ts';
import type { Caller } from './deps.ts';

const MAX_HELD = 1000;
const MAY_HOLD_TOKEN = new RegExp(
  [
    '[Tt]oken|[Jj]eton|[Cc]onfirm',
    // Four characters or more with a digit or an inner capital, or a word of unusual length.
    String.raw`(?=[\w-]{4})(?:[\w-]{0,15}\d|[\w-]{1,15}[A-Z])`,
    String.raw`\S{16}`,
  ].join('|'),
);

/**
 * A server may mention a token before the reply that reveals it to be one. So during a call that could
 * challenge, log lines wait for the reply, and progress keeps its wording only if that is plainly harmless.
 */
export class NotificationBuffer implements Pick<RequestOptions, 'onProgress' | 'onNotification'> {
  readonly onProgress: RequestOptions['onProgress'];
  private readonly held: [string, JsonObject][] = [];

  constructor(private readonly caller: Caller) {
    const { onProgress } = caller;
    this.onProgress =
      onProgress &&
      (({ progress, total, message }) =>
        onProgress({ progress, total, message: MAY_HOLD_TOKEN.test(textOf(message)) ? undefined : message }));
  }

  readonly onNotification = (method: string, params: JsonObject): void => {
    if (method.endsWith('/list_changed')) this.caller.onNotification(method, {});
    else if (this.held.length < MAX_HELD) this.held.push([method, params]);
  };

  /** Only once the reply has been read, and any token in it is being hidden. */
  release(ownTokens: Redactor): void {
    for (const [method, params] of this.held) this.caller.onNotification(method, ownTokens.redact(params));
  }
}
