import type { ListStyle } from '../../common/host-limits.ts';
import type { Era } from './protocol.ts';

/** What a launcher answers while the app is away: results as JSON text, by method. */
export type SavedReplies = Record<Era, Record<string, string>> & { toolCount: number };

/** A style that comes out the same as `as-given` is not saved. */
export function savedListKey(style: ListStyle): string {
  return style === 'as-given' ? 'tools/list' : `tools/list ${style}`;
}
