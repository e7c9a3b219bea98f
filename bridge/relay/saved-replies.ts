import { stringify, type JsonObject } from '../wire/json.ts';
import { LIST_METHODS, MODERN_VERSION, NEWEST_LEGACY_VERSION, type Era } from '../wire/protocol.ts';
import { discoverResult, initializeResult, serverOf } from './opening.ts';
import type { Served } from './served.ts';
import { resultFor } from './translate.ts';

function repliesIn(served: Served, era: Era): Record<string, string> {
  const version = era === 'modern' ? MODERN_VERSION : NEWEST_LEGACY_VERSION;
  const results = new Map<string, JsonObject>();
  if (era === 'modern') results.set('server/discover', discoverResult(served));
  else results.set('initialize', initializeResult(served, version));
  const list = served.catalogue.known;
  for (const [method, { member }] of LIST_METHODS) {
    if (method !== 'tools/list')
      results.set(method, { [member]: [], ...served.saved.answer(method), nextCursor: undefined });
    else if (list) results.set(method, { ...list.rest, tools: served.toolView.listing(list, era).tools });
  }
  const written = [...results].map(([method, result]) => [
    method,
    stringify(served.secrets.scrub(resultFor({ era, version }, serverOf(served), method, result))),
  ]);
  return Object.fromEntries(written);
}

/** The handshake and lists, ready for a launcher to give while the app is away. */
export function repliesToSave(served: Served): Record<Era, Record<string, string>> {
  return { legacy: repliesIn(served, 'legacy'), modern: repliesIn(served, 'modern') };
}
