import type { Matches } from '../../../common/watches.ts';
import { coolingLeft, type RecordWatch } from '../stored-watches.ts';
import type { Trouble } from '../troubles.ts';
import { describeMatches, judge } from './matching.ts';
import type { RecordList } from './record-list.ts';

/** A list that reorders while it is being read can skip a record, so one absence proves nothing. */
const FORGET_ABSENT_MS = 60 * 60_000;

interface RecordNews {
  /** The records to announce. */
  fresh?: Matches;
  counts: Pick<Matches, 'total' | 'count'>;
  trouble?: Trouble;
  /** A record was forgotten, so it may be announced again. */
  changed: boolean;
}

/**
 * Each record fires once when it comes to match, and then cools down. Only a sighting changes its state, so a
 * failed or partial pass can neither repeat an alert nor lose one.
 */
export function observeRecords(watch: RecordWatch, list: RecordList): RecordNews {
  const { matching, notMatching, marks, trouble } = judge(watch, list, watch.marks);
  const now = Date.now();
  const told = new Set(watch.told);
  for (const { id } of notMatching) told.delete(id);

  const present = new Set(list.rows.map(({ id }) => id));
  const absentSince = new Map(watch.absent.map(({ id, since }) => [id, since]));
  const absent: RecordWatch['absent'] = [];
  for (const id of told) {
    const since = present.has(id) ? undefined : (absentSince.get(id) ?? (list.gap ? undefined : now));
    if (since !== undefined && !list.gap && now - since >= FORGET_ABSENT_MS) told.delete(id);
    else if (since !== undefined) absent.push({ id, since });
  }
  const changed = told.size !== watch.told.length;

  const cooling = watch.cooling.filter(({ firedAt }) => coolingLeft(firedAt) > 0);
  const coolingIds = new Set(cooling.flatMap(({ ids }) => ids));
  const fresh = matching.filter(({ id }) => !told.has(id) && !coolingIds.has(id));
  const ids = fresh.map(({ id }) => id);
  if (ids.length > 0) cooling.push({ firedAt: now, ids });

  Object.assign(watch, { told: [...told, ...ids], cooling, absent, marks });
  return {
    fresh: fresh.length > 0 ? describeMatches(fresh, list, watch.where) : undefined,
    counts: { total: list.rows.length, count: matching.length },
    trouble,
    changed,
  };
}
