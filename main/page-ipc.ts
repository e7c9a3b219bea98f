import type { BrowserWindow } from 'electron';
import * as z from 'zod';
import type { PageEvents, PageRequests } from '../common/ipc.ts';
import { operationInputs, type OperationName } from '../common/operations.ts';

export type Page = keyof PageRequests;

type Payloads<Requests> = {
  [Channel in keyof Requests]: Requests[Channel] extends (payload: infer Payload) => unknown
    ? z.ZodType<Payload>
    : never;
};

const positions = z.array(z.int().min(0));
const entries = z.array(z.union([z.string(), z.boolean(), positions]));

const PAYLOADS: { [Name in Page]: Payloads<PageRequests[Name]> } = {
  app: {
    run: z.strictObject({
      name: z.enum(Object.keys(operationInputs) as OperationName[]),
      input: z.unknown(),
    }),
    copy: z.string(),
    showPrompt: z.undefined(),
    destination: z.undefined(),
  },
  prompt: {
    load: z.undefined(),
    show: z.number().positive(),
    keep: entries,
    reply: z.union([
      z.strictObject({ action: z.literal('approve'), positions, grant: z.boolean().optional() }),
      z.strictObject({ action: z.literal('accept'), entries }),
      z.strictObject({ action: z.enum(['decline', 'cancel']) }),
    ]),
  },
};

/** Handlers belong to one window, so the app window cannot answer a prompt, nor a prompt run an operation. */
export function answerPage<Name extends Page>(
  window: BrowserWindow,
  page: Name,
  url: string,
  handlers: PageRequests[Name],
): void {
  for (const [channel, schema] of Object.entries<z.ZodType>(PAYLOADS[page])) {
    const handle = handlers[channel as keyof typeof handlers] as (payload: unknown) => Promise<unknown>;
    window.webContents.ipc.handle(channel, ({ sender, senderFrame }, payload: unknown) => {
      if (senderFrame !== sender.mainFrame || senderFrame.url.split('#')[0] !== url) {
        throw new Error(`Only the ${page} page may call "${channel}".`);
      }
      return handle(schema.parse(payload));
    });
  }
}

export function tellPage<Channel extends keyof PageEvents>(
  window: BrowserWindow,
  channel: Channel,
  payload: PageEvents[Channel],
): void {
  window.webContents.send(channel, payload);
}
