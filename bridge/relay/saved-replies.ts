import { LIST_STYLES } from '../../common/host-limits.ts';
import { savedListKey, type SavedReplies } from '../wire/saved-replies.ts';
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
  }
  const usual = list && deps.hostTools.listing(list, 'as-given');
  for (const style of LIST_STYLES) {
    const { tools, digest } = (list && deps.hostTools.listing(list, style)) ?? {};
    if (style === 'as-given' ? tools : digest !== usual?.digest)
      results.set(savedListKey(style), { ...list?.rest, tools });
  }
  const written = [...results].map(([key, result]) => {
    const [method = ''] = key.split(' ');
    return [
      key,
      stringify(deps.redactor.redact(resultFor({ era, version }, serverOf(deps), method, result))),
    ];
  });
  return Object.fromEntries(written);
}

/** The handshake and lists, ready for a launcher to give while the app is away. */
export function repliesToSave(deps: SessionDeps): SavedReplies {
  const list = deps.catalogue.known;
  const toolCount = list ? deps.hostTools.listing(list, 'as-given').count : 0;
  return { legacy: repliesIn(deps, 'legacy'), modern: repliesIn(deps, 'modern'), toolCount };
}
