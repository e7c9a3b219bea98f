import { applyEdits } from 'jsonc-parser';
import { digest, editedText, entryPath, type HostConfig } from './host-config.ts';
import type { OurEntry, Undo } from './host-record.ts';

/** What it takes to go back from `after` to `before`, after an edit of one entry. */
export function undoOf(before: HostConfig, after: string, { entryName, handle }: OurEntry): Undo {
  const { text } = before;
  const shortest = Math.min(text.length, after.length);
  let start = 0;
  while (start < shortest && text[start] === after[start]) start++;
  let tail = 0;
  while (tail < shortest - start && text.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return {
    entryName,
    handle,
    entry: before.servers.get(entryName) as Undo['entry'],
    digest: digest(after),
    splice: {
      offset: start,
      length: after.length - tail - start,
      content: text.slice(start, text.length - tail),
    },
    hadBom: before.hasBom,
    hadFile: before.bytes !== undefined,
  };
}

/** The file as it was, or undefined if there was none. If it has changed since the edit, only our entry goes back. */
export function undoneText(config: HostConfig, undo: Undo): string | undefined {
  if (digest(config.bytes ?? '') === undo.digest) {
    return undo.hadFile ? (undo.hadBom ? '\uFEFF' : '') + applyEdits(config.text, [undo.splice]) : undefined;
  }
  if (undo.entry === undefined && !config.servers.has(undo.entryName)) return config.bytes?.toString();
  return editedText(config, [{ path: entryPath(config.host, undo.entryName), value: undo.entry }]);
}
