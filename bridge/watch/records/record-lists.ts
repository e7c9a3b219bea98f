import type { KindOutline, Matches, RecordRule } from '../../../common/watches.ts';
import { DOCUMENTED_KINDS } from '../../records/references.ts';
import { listedResources } from '../resources.ts';
import { isRefusal, type WatchSource } from '../source.ts';
import { kindsToOffer, kindListedAt, listTools, recordAt } from './kinds.ts';
import { ListReader, type Lacking } from './list-reader.ts';
import { describeMatches, judge } from './matching.ts';
import { fieldsIn, type RecordList } from './record-list.ts';
import type { Row } from './rows.ts';
import { templatesFor } from './templates.ts';

/** The preview follows each key that the person types, and must not cost a pass each time. */
const RECENT_MS = 30_000;

export function lackingOf(rules: Pick<RecordRule, 'where'>[]): Lacking {
  const wanted = rules.flatMap(({ where }) => where.map(({ field }) => field));
  return (fields) => wanted.filter((field) => !fields.includes(field)).length;
}

/** One instance's kinds of record, and their lists. */
export class RecordLists {
  private readonly readers = new Map<string, ListReader>();
  private readonly kept = new Map<string, { list: Promise<RecordList>; expiry?: NodeJS.Timeout }>();
  private readonly stopping = new AbortController();

  constructor(private readonly source: WatchSource) {}

  async kinds(): Promise<string[]> {
    const tools = listTools(await this.source.readingTools());
    const { resources } = await listedResources(this.source).catch((error: unknown) => {
      if (tools.size === 0 && !isRefusal(error)) throw error;
      return { resources: [] };
    });
    const ofResources = resources.flatMap(
      ({ uri }) => recordAt(uri)?.kind ?? DOCUMENTED_KINDS.filter((kind) => kind === kindListedAt(uri)),
    );
    return kindsToOffer([...tools.keys(), ...ofResources]);
  }

  fresh(kind: string, lacking: Lacking, signal = this.stopping.signal): Promise<RecordList> {
    const entry = {
      list: this.readerOf(kind).read(lacking, signal),
      expiry: undefined as NodeJS.Timeout | undefined,
    };
    const forget = (): void => void (this.kept.get(kind) === entry && this.kept.delete(kind));
    clearTimeout(this.kept.get(kind)?.expiry);
    this.kept.set(kind, entry);
    entry.list.then(
      ({ failure }) => (failure ? forget() : (entry.expiry = setTimeout(forget, RECENT_MS).unref())),
      forget,
    );
    return entry.list;
  }

  async recent(kind: string, lacking: Lacking): Promise<RecordList> {
    const list = await this.kept.get(kind)?.list.catch(() => undefined);
    return list && lacking(fieldsIn(list)) === 0 ? list : this.fresh(kind, lacking);
  }

  async outline(kind: string): Promise<KindOutline> {
    const list = await this.recent(kind, (fields) => Number(templatesFor(fields).length === 0));
    const fields = fieldsIn(list);
    return {
      fields,
      templates: templatesFor(fields),
      hasPaused: list.rows.some(({ paused }) => paused !== undefined),
    };
  }

  async matches(rule: RecordRule): Promise<Matches> {
    const list = await this.recent(rule.kind, lackingOf([rule]));
    const { matching, trouble } = judge(rule, list);
    return { ...describeMatches(matching, list, rule.where), problem: trouble?.text };
  }

  /** The records as their list names them, with no further reading. */
  async names(kind: string): Promise<Row[]> {
    return (await this.recent(kind, () => 0)).rows;
  }

  async urisOf(kind: string, rows: Row[]): Promise<string[]> {
    return (await this.readerOf(kind).addressesOf(rows)).map(({ uri }) => uri);
  }

  stop(): void {
    this.stopping.abort();
    for (const { expiry } of this.kept.values()) clearTimeout(expiry);
  }

  private readerOf(kind: string): ListReader {
    const reader = this.readers.get(kind) ?? new ListReader(this.source, kind);
    this.readers.set(kind, reader);
    return reader;
  }
}
