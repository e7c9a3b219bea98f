import { ended } from '../gate/endings.ts';
import type { Caller } from '../gate/deps.ts';
import { ElicitationLoop } from '../elicitation/elicitation-loop.ts';
import { UpstreamError } from '../upstream/upstream-error.ts';
import { stringify, textOf, without, type JsonObject } from '../wire/json.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { LIST_METHODS } from '../wire/protocol.ts';
import type { Reply } from '../wire/rpc.ts';
import type { SessionDeps } from './deps.ts';
import { isCacheable } from './translate.ts';

/** Hosts ignore what arrives late, so after this long a saved list is better than a fresh one. */
const SLOW_MS = 2500;
const READS = new Set([...LIST_METHODS.keys(), 'resources/read', 'prompts/get', 'completion/complete']);

/** The fresh value, unless the server is slow or away and a saved one exists. */
export async function freshOrSaved<Value>(
  fresh: Promise<Value>,
  saved: () => Value | undefined,
): Promise<Value> {
  let timer: NodeJS.Timeout | undefined;
  const slow = new Promise<Value>((resolve) => {
    timer = setTimeout(() => resolve(saved() ?? fresh), SLOW_MS);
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

async function ask(
  deps: SessionDeps,
  caller: Caller,
  method: string,
  params: JsonObject,
): Promise<{ reply: Reply; interactive: boolean }> {
  const { upstream, prompts, redactor } = deps;
  const { signal, deadline, requester, onProgress, onNotification } = caller;
  const subject = textOf(params['name'] ?? params['uri']);
  const expired = (): void =>
    deps.report({ kind: 'expired', instanceId: deps.id, instance: deps.name, actions: [subject] });
  const conversation = new ElicitationLoop({
    upstream,
    prompts,
    redactor,
    signal,
    deadline,
    subject,
    expired,
    origin: () => deps.origin(caller.app),
  });
  const effect = READS.has(method) ? 'read' : 'change';
  if (effect === 'change') await caller.sending();
  const reply = await conversation
    .send(method, params, { effect, signal, requester, onProgress, onNotification })
    .catch((error: unknown) => {
      throw error instanceof UpstreamError && effect === 'change' ? error.toBridgeError(true) : error;
    })
    .finally(() => effect === 'change' && deps.changeSent());
  return { reply, interactive: conversation.interactive };
}

/** Any request but a tool's. A method that we do not know is treated as a change: sent once, and never cached. */
export async function forward(
  deps: SessionDeps,
  caller: Caller,
  method: string,
  given: JsonObject,
): Promise<Reply> {
  const list = LIST_METHODS.get(method)?.list;
  if (!list && deps.paused()) throw ended('paused');
  if (!READS.has(method) && deps.rulebook.mode === 'read-only') {
    throw new BridgeError(
      'blocked',
      'The person has set this instance to Read only, and this method may change something.',
    );
  }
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
