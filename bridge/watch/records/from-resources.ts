import { reportOf } from '../../../common/user-error.ts';
import { isObject, listOf, objectOf, textOf, type Json } from '../../wire/json.ts';
import { tryParseJson } from '../../wire/parse-json.ts';
import { listedResources } from '../resources.ts';
import { isRefusal, unlessRefused, type WatchSource } from '../source.ts';
import { watchError } from '../watch-words.ts';
import { kindListedAt, recordAt } from './kinds.ts';
import { pageFacts } from './paging.ts';
import { gapText, MAX_RECORDS, type RecordList } from './record-list.ts';
import { findRows, RowReader, type Row } from './rows.ts';

/** Where each record costs a request of its own. */
const MAX_READ_ONE_BY_ONE = 200;
const READS_AT_ONCE = 4;

async function rootsAt(source: WatchSource, uri: string): Promise<Json[]> {
  const { contents } = await source.read('resources/read', { uri });
  return listOf(contents).map((content) => tryParseJson(textOf(objectOf(content)['text'])) ?? null);
}

/** Rejects only if it read no record at all. */
export async function readOneByOne(
  source: WatchSource,
  kind: string,
  records: { uri: string; id: string }[],
  signal: AbortSignal,
): Promise<RecordList> {
  const reader = new RowReader(kind);
  const queue = records.slice(0, MAX_READ_ONE_BY_ONE);
  const rows: Row[] = [];
  let [failure, refusal]: unknown[] = [];
  const work = async (): Promise<void> => {
    for (let next = queue.shift(); next && !failure && !signal.aborted; next = queue.shift()) {
      try {
        const record = (await rootsAt(source, next.uri)).find(isObject);
        const row = record && reader.rowOf(record, next.id);
        if (!row) throw watchError('resource-empty', (words) => words.emptyResource);
        rows.push(row);
      } catch (error) {
        if (isRefusal(error)) refusal = error;
        else failure = error;
      }
    }
  };
  await Promise.all(Array.from({ length: READS_AT_ONCE }, work));
  signal.throwIfAborted();
  const error = failure ?? refusal;
  if (error && rows.length === 0) throw error;
  if (error) return { rows, gap: reportOf(error).text, failure };
  return {
    rows,
    gap: records.length > rows.length ? gapText({ by: 'limit' }, rows.length, kind) : undefined,
  };
}

/** From a resource that holds the whole list, or else from one resource for each record. Undefined if there is neither. */
export async function readFromResources(
  source: WatchSource,
  kind: string,
  signal: AbortSignal,
): Promise<RecordList | undefined> {
  const listed = await unlessRefused(listedResources(source));
  const uris = listed?.resources.map(({ uri }) => uri) ?? [];
  const whole = uris.find((uri) => kindListedAt(uri) === kind);
  const found = whole === undefined ? undefined : findRows(await rootsAt(source, whole), kind);
  if (found) {
    const rows = new RowReader(kind).rowsOf(found.objects.slice(0, MAX_RECORDS));
    const { total, more } = pageFacts(found.envelopes);
    const by =
      found.objects.length > MAX_RECORDS
        ? 'limit'
        : more || (total ?? 0) > rows.length
          ? 'tracker'
          : undefined;
    return { rows, gap: by && gapText({ by, total }, rows.length, kind) };
  }
  const records = uris.flatMap((uri) => {
    const at = recordAt(uri);
    return at?.kind === kind ? [{ uri, id: at.id }] : [];
  });
  if (records.length === 0) return undefined;
  const list = await readOneByOne(source, kind, records, signal);
  return listed?.complete
    ? list
    : { ...list, gap: list.gap ?? gapText({ by: 'limit' }, list.rows.length, kind) };
}
