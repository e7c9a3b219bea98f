import { stringify, type JsonObject } from '../wire/json.ts';
import { LIST_METHODS, MODERN_VERSION, NEWEST_LEGACY_VERSION, type Era } from '../wire/protocol.ts';
import { discoverResult, initializeResult, serverOf } from './opening.ts';
import type { SessionDeps } from './deps.ts';
import { resultFor } from './translate.ts';

function repliesIn(deps: SessionDeps, era: Era): Record<string, string> {
  const version = era === 'modern' ? MODERN_VERSION : NEWEST_LEGACY_VERSION;
  const results = new Map<string, JsonObject>();
  if (era === 'modern') results.set('server/discover', discoverResult(deps));
  else results.set('initialize', initializeResult(deps, version));
  const list = deps.catalogue.known;
  for (const [method, { member }] of LIST_METHODS) {
    if (method !== 'tools/list')
      results.set(method, { [member]: [], ...deps.saved.answer(method), nextCursor: undefined });
    else if (list) results.set(method, { ...list.rest, tools: deps.hostTools.listing(list, era).tools });
  }
  const written = [...results].map(([method, result]) => [
    method,
    stringify(deps.redactor.redact(resultFor({ era, version }, serverOf(deps), method, result))),
  ]);
  return Object.fromEntries(written);
}

/** The handshake and lists, ready for a launcher to give while the app is away. */
export function repliesToSave(deps: SessionDeps): Record<Era, Record<string, string>> {
  return { legacy: repliesIn(deps, 'legacy'), modern: repliesIn(deps, 'modern') };
}
