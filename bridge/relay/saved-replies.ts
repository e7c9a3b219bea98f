import { LIST_STYLES } from '../../common/host-limits.ts';
import { savedListKey, type SavedReplies } from '../wire/saved-replies.ts';
import { stringify, type JsonObject } from '../wire/json.ts';
import { LIST_METHODS, MODERN_VERSION, NEWEST_LEGACY_VERSION, type Era } from '../wire/protocol.ts';
import { discoverResult, initializeResult, serverOf } from './opening.ts';
import type { SessionDeps } from './deps.ts';
import { resultFor } from './translate.ts';

function repliesIn(deps: SessionDeps, era: Era): Record<string, string> {
  const version = era === 'modern' ? MODERN_VERSION : NEWEST_LEGACY_VERSION;
  const written = (method: string, result: JsonObject): string =>
    stringify(deps.redactor.redact(resultFor({ era, version }, serverOf(deps), method, result)));
  const replies: Record<string, string> =
    era === 'modern'
      ? { 'server/discover': written('server/discover', discoverResult(deps)) }
      : { initialize: written('initialize', initializeResult(deps, version)) };
  for (const [method, { member }] of LIST_METHODS) {
    if (method !== 'tools/list')
      replies[method] = written(method, {
        [member]: [],
        ...deps.saved.answer(method),
        nextCursor: undefined,
      });
  }
  const list = deps.catalogue.known;
  if (!list) return replies;
  const usual = deps.hostTools.listing(list, 'as-given');
  for (const style of LIST_STYLES) {
    const { tools, digest } = deps.hostTools.listing(list, style);
    if (style === 'as-given' || digest !== usual.digest)
      replies[savedListKey(style)] = written('tools/list', { ...list.rest, tools });
  }
  return replies;
}

/** The handshake and lists, ready for a launcher to give while the app is away. */
export function repliesToSave(deps: SessionDeps): SavedReplies {
  const list = deps.catalogue.known;
  const toolCount = list ? deps.hostTools.listing(list, 'as-given').count : 0;
  return { legacy: repliesIn(deps, 'legacy'), modern: repliesIn(deps, 'modern'), toolCount };
}
