import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { WatchSettings } from '../../common/watch-operations.ts';
import { fieldLabel } from '../../common/watch-text.ts';
import { identityOf } from './changes.ts';
import type { InstanceFeeds } from './instance-feeds.ts';
import { contradictionIn } from './records/proposal.ts';
import { fieldsIn } from './records/record-list.ts';
import { lackingOf } from './records/record-lists.ts';
import { readFields } from './resources.ts';
import type { Watch } from './stored-watches.ts';
import { watchError } from './watch-words.ts';

function subjectOf(settings: WatchSettings): unknown[] {
  if ('resource' in settings) return [settings.instanceId, settings.resource.uri, settings.condition];
  const conditions = settings.where.map(({ field, side, limit }) => JSON.stringify([field, side, limit]));
  return [settings.instanceId, settings.kind, settings.skipPaused, conditions.sort()];
}

/** Whether two watches differ by nothing but their interval. */
export function areTwins(one: WatchSettings, other: WatchSettings): boolean {
  return isDeepStrictEqual(subjectOf(one), subjectOf(other));
}

/** Checks the settings against the tracker's data. Rejects if the watch could never fire. */
export async function newWatch(settings: WatchSettings, { source, lists }: InstanceFeeds): Promise<Watch> {
  const identity = { id: randomUUID(), muted: false };
  if ('kind' in settings) {
    const contradiction = contradictionIn(settings);
    if (contradiction) throw contradiction;
    const fields = fieldsIn(await lists.recent(settings.kind, lackingOf([settings])));
    const unknown = settings.where.find(({ field }) => !fields.includes(field))?.field;
    if (unknown !== undefined)
      throw watchError('watch-field', (words, language) => words.unknownField(fieldLabel(unknown, language)));
    return { ...settings, ...identity, told: [], cooling: [], absent: [], marks: [] };
  }
  const { resource, condition } = settings;
  const fields = await readFields(source, resource.uri);
  const watch = { ...settings, ...identity, checkedAt: Date.now() };
  if (condition.kind === 'any-change') return { ...watch, seen: fields };
  const field = fields.find(({ path }) => path === condition.path);
  if (field?.number === undefined) throw watchError('watch-field', (words) => words.notANumber);
  return {
    ...watch,
    seen: fields.filter((other) => identityOf(other) === identityOf(field)),
    threshold: { field },
  };
}

/** An edited watch is still the same one: it stays muted, and does not announce the same records again. */
export function inPlaceOf(earlier: Watch, edited: Watch): Watch {
  const kept = { ...edited, id: earlier.id, muted: earlier.muted };
  if (
    !('kind' in earlier && 'kind' in kept) ||
    earlier.kind !== kept.kind ||
    earlier.instanceId !== kept.instanceId
  )
    return kept;
  const shape = ({ where }: typeof earlier): string[] => where.map(({ field, side }) => `${field} ${side}`);
  // If the first condition is gone, start afresh: a campaign once announced as losing may now be a winner.
  const isSameQuestion = shape(kept).includes(shape(earlier)[0] ?? '');
  return { ...kept, told: isSameQuestion ? earlier.told : [] };
}
