import { reportOf } from '../../../common/user-error.ts';
import { keyTest, propertiesOf } from '../../classify/vocabulary.ts';
import type { Tool } from '../../upstream/catalogue.ts';
import { objectOf, type Json, type JsonObject } from '../../wire/json.ts';
import { plain } from '../alert-text.ts';
import { isRefusal, type WatchSource } from '../source.ts';
import { watchError } from '../watch-words.ts';
import { pageFacts, Pager } from './paging.ts';
import { gapText, MAX_RECORDS, type Cut, type RecordList } from './record-list.ts';
import { findRows, RowReader, type Row } from './rows.ts';

const MAX_PAGES = 500;
/** A tool may refuse a size that its schema allows. The last is to leave the size to it. */
const PAGE_SIZES = [MAX_RECORDS + 1, 500, 100, undefined];

const isActiveKey = keyTest('(?:is|only)?active|activeonly|actif');

/** Reads one kind's records from a list tool, page by page. */
export class ToolListReader {
  /** The position in `PAGE_SIZES` that the tool accepted, so that later passes ask once. */
  private sizeStep = 0;

  constructor(
    private readonly source: WatchSource,
    private readonly kind: string,
  ) {}

  /** Rejects only if it read no record at all. */
  async read(tool: Tool, signal: AbortSignal): Promise<RecordList> {
    const rows = new Map<string, Row>();
    const [activeKey] =
      Object.entries(propertiesOf(tool.definition)).find(
        ([key, schema]) => isActiveKey(key) && objectOf(schema)['type'] === 'boolean',
      ) ?? [];
    try {
      const cut = await this.walk(tool, {}, rows, signal);
      // Where the tracker cuts its list, the records that are still spending matter most.
      if (cut?.by === 'tracker' && activeKey) await this.walk(tool, { [activeKey]: true }, rows, signal);
      return { rows: [...rows.values()], gap: cut && gapText(cut, rows.size, this.kind) };
    } catch (failure) {
      if (rows.size === 0) throw failure;
      return { rows: [...rows.values()], gap: reportOf(failure).text, failure };
    }
  }

  /** Adds every page's rows to `rows`. */
  private async walk(
    tool: Tool,
    filter: JsonObject,
    rows: Map<string, Row>,
    signal: AbortSignal,
  ): Promise<Cut | undefined> {
    const reader = new RowReader(this.kind);
    const ask = (pager: Pager): Promise<Json[]> =>
      this.source.readTool(tool.name, { ...pager.arguments, ...filter }, signal);
    const { pager, roots: first } = await this.firstPage(tool, ask);
    for (let pages = 1, roots = first; ; pages++, roots = await ask(pager)) {
      const found = findRows(roots, this.kind);
      const page = reader.rowsOf(found?.objects ?? []);
      if (!found || (page.length === 0 && found.objects.length > 0))
        throw watchError('resource-empty', (words) => words.notAList(plain(tool.name)));
      for (const row of page) {
        if (rows.size >= MAX_RECORDS && !rows.has(row.id)) return { by: 'limit' };
        rows.set(row.id, row);
      }
      const facts = pageFacts(found.envelopes);
      const step = pager.advance(
        facts,
        found.objects.length,
        page.map(({ id }) => id),
      );
      if (step !== 'next') return step === 'stuck' ? { by: 'tracker', total: facts.total } : undefined;
      if (pages === MAX_PAGES) return { by: 'limit' };
    }
  }

  private async firstPage(
    tool: Tool,
    ask: (pager: Pager) => Promise<Json[]>,
  ): Promise<{ pager: Pager; roots: Json[] }> {
    let [refusal, tried]: unknown[] = [];
    for (let step = this.sizeStep; step < PAGE_SIZES.length; step++) {
      const pager = new Pager(tool, PAGE_SIZES[step]);
      if (tried === JSON.stringify(pager.arguments)) continue;
      tried = JSON.stringify(pager.arguments);
      try {
        const roots = await ask(pager);
        // If the tool cannot page, a smaller size cuts the list, so the larger one is tried again next time.
        if (pager.canPage) this.sizeStep = step;
        return { pager, roots };
      } catch (error) {
        if (!isRefusal(error) && reportOf(error).code !== 'answer-too-large') throw error;
        refusal = error;
      }
    }
    throw refusal;
  }
}
