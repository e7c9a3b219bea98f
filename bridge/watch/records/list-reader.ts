import { nounOf } from '../../../common/watch-text.ts';
import { recordUriStart } from '../resources.ts';
import { isRefusal, unlessRefused, type WatchSource } from '../source.ts';
import { watchError } from '../watch-words.ts';
import { readFromResources, readOneByOne } from './from-resources.ts';
import { ToolListReader } from './from-tool.ts';
import { listTools } from './kinds.ts';
import { fieldsIn, type RecordList } from './record-list.ts';
import { pausedLast, type Row } from './rows.ts';

const SAMPLE_SIZE = 3;

/** How many of the caller's needs these fields leave unmet. */
export type Lacking = (fields: string[]) => number;

/** Reads every record of one kind: from its list tool, and failing that from its resources. */
export class ListReader {
  private readonly fromTool: ToolListReader;
  private uriStart: { value: string | undefined } | undefined;

  constructor(
    private readonly source: WatchSource,
    private readonly kind: string,
  ) {
    this.fromTool = new ToolListReader(source, kind);
  }

  async read(lacking: Lacking, signal: AbortSignal): Promise<RecordList> {
    const { source, kind } = this;
    const tool = listTools(await source.readingTools()).get(kind);
    let listed: RecordList;
    try {
      if (!tool)
        throw watchError('resource-empty', (words, language) => words.noList(nounOf(kind, language)));
      listed = await this.fromTool.read(tool, signal);
    } catch (error) {
      const instead = isRefusal(error) && (await readFromResources(source, kind, signal));
      if (instead) return instead;
      throw error;
    }
    return lacking(fieldsIn(listed)) === 0 ? listed : this.withDetails(listed, lacking, signal);
  }

  /** The resources of these records, if their addresses are known. */
  async addressesOf(rows: Row[]): Promise<{ uri: string; id: string }[]> {
    if (rows.length === 0) return [];
    const start = (this.uriStart ??= { value: await recordUriStart(this.source, this.kind) }).value;
    return start ? rows.map(({ id }) => ({ id, uri: start + encodeURIComponent(id) })) : [];
  }

  /** A list may give names alone, and leave the figures to each record's own resource. */
  private async withDetails(listed: RecordList, lacking: Lacking, signal: AbortSignal): Promise<RecordList> {
    const { source, kind } = this;
    const records = await this.addressesOf(listed.rows.toSorted(pausedLast));
    const sample = await unlessRefused(readOneByOne(source, kind, records.slice(0, SAMPLE_SIZE), signal));
    const fields = fieldsIn(listed);
    if (!sample || lacking([...fields, ...fieldsIn(sample)]) >= lacking(fields)) return listed;
    const details = records.length > SAMPLE_SIZE ? await readOneByOne(source, kind, records, signal) : sample;
    const figures = new Map(details.rows.map((row) => [row.id, row.figures]));
    return {
      rows: listed.rows.map((row) => ({
        ...row,
        figures: new Map([...(figures.get(row.id) ?? []), ...row.figures]),
      })),
      gap: details.gap ?? listed.gap,
      failure: details.failure ?? listed.failure,
    };
  }
}
