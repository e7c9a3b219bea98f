import { refusal } from '../gate/results.ts';
import type { Caller } from '../gate/deps.ts';
import { ElicitationLoop } from '../elicitation/elicitation-loop.ts';
import { UpstreamError } from '../upstream/upstream-error.ts';
import { stringify, textOf, without, type JsonObject } from '../wire/json.ts';
import type { OtherMethod } from '../upstream/upstream.ts';
import { LIST_METHODS, type ReadMethod } from '../wire/protocol.ts';
import type { Reply } from '../wire/rpc.ts';
import type { SessionDeps } from './deps.ts';
import { isCacheable } from './translate.ts';

/** Hosts ignore what arrives late, so after this long a saved list is better than a fresh one. */
const SLOW_MS = 2500;
const READS = new Set<string>([
  ...LIST_METHODS.keys(),
  'resources/read',
  'prompts/get',
  'completion/complete',
]);

export function isRead(method: string): method is ReadMethod {
  return READS.has(method);
}

/** The fresh value, unless the server is slow or away and a saved one exists. */
export async function freshOrSaved<Value>(
  fresh: Promise<Value>,
  saved: () => Value | undefined,
  waitMs = SLOW_MS,
): Promise<Value> {
  let timer: NodeJS.Timeout | undefined;
  const slow = new Promise<Value>((resolve) => {
    timer = setTimeout(() => resolve(saved() ?? fresh), waitMs);
  });
  try {
    return await Promise.race([fresh, slow]);
  } catch (error) {
    const fallback = error instanceof UpstreamError ? saved() : undefined;
    if (fallback === undefined) throw error;
    return fallback;
  } finally {
    clearTimeout(timer);
  }
}

function checkRules(deps: SessionDeps, method: string): void {
  if (!LIST_METHODS.has(method) && deps.paused()) throw refusal('paused');
  if (!isRead(method) && deps.rulebook.mode === 'read-only') throw refusal('readOnly');
}

async function ask(
  deps: SessionDeps,
  caller: Caller,
  method: ReadMethod | OtherMethod,
  params: JsonObject,
): Promise<{ reply: Reply; interactive: boolean }> {
  const { signal, requester, onProgress, onNotification } = caller;
  const options = { signal, requester, onProgress, onNotification };
  const questions = new ElicitationLoop(deps, caller, textOf(params['name'] ?? params['uri']));
  if (isRead(method)) {
    const reply = await questions.run(params, false, (sent, onQuestion) =>
      deps.upstream.read(method, sent, { ...options, onQuestion }),
    );
    return { reply, interactive: questions.interactive };
  }
  await caller.sending();
  const beforeSend = (): void => checkRules(deps, method);
  const reply = await questions
    .run(params, true, (sent, onQuestion) =>
      deps.upstream.forward(method, sent, { ...options, onQuestion, beforeSend }),
    )
    .catch((error: unknown) => {
      throw error instanceof UpstreamError ? error.toBridgeError(true) : error;
    })
    .finally(() => deps.changeSent());
  return { reply, interactive: true };
}

/** Any request but a tool's. A method that we do not know is treated as a change: sent once, and never cached. */
export async function forward(
  deps: SessionDeps,
  caller: Caller,
  method: ReadMethod | OtherMethod,
  given: JsonObject,
): Promise<Reply> {
  const list = LIST_METHODS.get(method)?.list;
  checkRules(deps, method);
  // Only the person answers questions.
  const params = without(given, (key) => key === 'inputResponses' || key === 'requestState');
  if (!isCacheable(method)) return (await ask(deps, caller, method, params)).reply;

  const key = stringify([
    method,
    { ...params, _meta: undefined },
    caller.requester.capabilities?.['extensions'] ?? null,
  ]);
  const cached = deps.cache.get(key);
  if (cached) return { result: cached };
  const keep = deps.cache.expect(key, list ?? 'read');
  const isFirstPage = list !== undefined && params['cursor'] === undefined;
  const fresh = ask(deps, caller, method, params).then(({ reply, interactive }) => {
    if (reply.result && !interactive && keep(reply.result) && isFirstPage)
      deps.saved.save(method, reply.result);
    // A refused cursor means that the pages which led to it are out of date.
    if (reply.error && list) deps.cache.invalidate(list);
    return reply;
  });
  if (!isFirstPage) return fresh;
  return freshOrSaved(fresh, () => {
    const result = deps.saved.answer(method);
    return result && { result };
  });
}
