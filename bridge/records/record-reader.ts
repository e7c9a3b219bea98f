import { singular } from '../../common/nouns.ts';
import { hasFailed } from '../classify/failed.ts';
import { maskSecrets } from '../classify/secrets.ts';
import { wordsOf } from '../classify/vocabulary.ts';
import { itemsOf, readPages } from '../upstream/paging.ts';
import type { SavedServer } from '../upstream/saved-server.ts';
import { UpstreamError } from '../upstream/upstream-error.ts';
import type { Upstream } from '../upstream/upstream.ts';
import { jsonBytes, listOf, objectOf, stringify, textOf, type JsonObject } from '../wire/json.ts';
import { parseRaw, tryParseJson } from '../wire/parse-json.ts';
import { resultTypeOf } from '../wire/protocol.ts';
import type { Redactor } from '../wire/redactor.ts';
import { ERROR, textResult, type Reply } from '../wire/rpc.ts';
import { fieldsOf, nameOf, unwrap, type Field } from './fields.ts';
import { DOCUMENTED_KINDS, keyOf, kindNamedBy, type RecordRef } from './references.ts';

export type Reading =
  | { kind: 'found'; name: string | undefined; record: JsonObject; fields: Field[] }
  | { kind: 'missing' }
  | { kind: 'unavailable'; reason: 'notOffered' | 'forbidden' | 'slow' | 'tooLarge' | 'tooMany' | 'failed' };

export const unavailable = (reason: Extract<Reading, { reason: string }>['reason']): Reading => ({
  kind: 'unavailable',
  reason,
});

export interface PendingChange {
  /** The request that it belongs to. The rows of a batch share one. */
  owner: object;
  over: Promise<void>;
}

const TEMPLATES = 'resources/templates/list';
const TEMPLATES_LIFE_MS = 60 * 60_000;
const TEMPLATES_RETRY_MS = 60_000;
const MAX_TEMPLATE_PAGES = 10;
const MAX_RECORD_BYTES = 256 * 1024;
const MAX_TRACKED = 1000;
const SAYS_FORBIDDEN =
  /scope|permission|forbidden|denied|unauthori[sz]ed|not allowed|interdit|autoris|droit/i;
const SAYS_MISSING =
  /not[ _]found|no such|does not exist|unknown (?:resource|\w+ id)|introuvable|n.existe pas/i;

/** By kind, the templates that have one variable, such as `tracker://campaigns/{id}`. */
function templatesIn(listed: JsonObject[]): [string, string][] {
  return listed.flatMap(({ uriTemplate }): [string, string][] => {
    const [, start, variable = '', end] = /^([^{}]*)\{\+?(\w+)\}([^{}/]*)$/.exec(textOf(uriTemplate)) ?? [];
    const noun = wordsOf(
      start
        ?.split(/[/:?]+/)
        .filter((part) => part && !part.endsWith('='))
        .at(-1) ?? '',
    )
      .map(singular)
      .join(' ');
    const kinds = /id$/i.test(variable) ? [noun, kindNamedBy(variable)].filter(Boolean) : [];
    return kinds.map((kind) => [kind, `${start}{}${end}`]);
  });
}

function refusalIn(said: string, saysMissing: boolean): Reading {
  if (SAYS_FORBIDDEN.test(said)) return unavailable('forbidden');
  return saysMissing || SAYS_MISSING.test(said) ? { kind: 'missing' } : unavailable('failed');
}

function readingIn(
  { result, error }: Reply,
  { kind, id }: Pick<RecordRef, 'kind' | 'id'>,
  redactor: Redactor,
): Reading {
  if (error) return refusalIn(textOf(error['message']), error['code'] === ERROR.legacyResourceMissing);
  if (resultTypeOf(result) !== 'complete') return unavailable('failed');
  if (jsonBytes(result) > MAX_RECORD_BYTES) return unavailable('tooLarge');
  const text = textOf(objectOf(listOf(parseRaw(result['contents']))[0])['text']);
  const value = tryParseJson(text);
  if (value === null) return { kind: 'missing' };
  if (value === undefined) return unavailable('failed');
  if (hasFailed(textResult(text))) return refusalIn(stringify(value), false);
  const record = unwrap(redactor.redact(maskSecrets(value)), kind);
  // Another record's name would be worse than none.
  if (!record || String(record['id'] ?? id) !== id) return unavailable('failed');
  return { kind: 'found', name: nameOf(record, kind), record, fields: fieldsOf(record) };
}

/** Reads one instance's records from its resources, and knows which of them a call is changing. */
export class RecordReader {
  private templates: Map<string, string> | undefined;
  private templatesRead: { validUntil: number; done: Promise<void> } | undefined;
  /** By record: the last change to it, which may still be under way. */
  private readonly changes = new Map<string, PendingChange>();

  constructor(
    private readonly deps: {
      upstream: Upstream;
      saved: SavedServer;
      redactor: Redactor;
      isTrackily(): boolean;
    },
  ) {}

  /** The kinds that can be read, from what is already known. */
  kinds(): string[] {
    return [...this.knownTemplates().keys()];
  }

  /** Never rejects. An aborted read is `slow`. */
  async read(ref: Pick<RecordRef, 'kind' | 'id'>, signal: AbortSignal): Promise<Reading> {
    if (!this.deps.saved.description?.capabilities['resources']) return unavailable('notOffered');
    const known = (): string | undefined => this.knownTemplates().get(ref.kind);
    const template = known() ?? (await this.refreshTemplates().then(known));
    const uri = template?.replace('{}', () => encodeURIComponent(ref.id.toWellFormed()));
    if (!uri) return unavailable('notOffered');
    try {
      return readingIn(
        await this.deps.upstream.read('resources/read', { uri }, { signal, retries: 1 }),
        ref,
        this.deps.redactor,
      );
    } catch (error) {
      if (!(error instanceof UpstreamError)) return unavailable('slow');
      const { code } = error.report;
      return unavailable(code === 'forbidden' ? code : code === 'answer-too-large' ? 'tooLarge' : 'failed');
    } finally {
      // Only now, so that it takes no connection from a look-up or a preview.
      void this.refreshTemplates();
    }
  }

  lastChangeTo(ref: RecordRef): PendingChange | undefined {
    return this.changes.get(keyOf(ref));
  }

  noteChange(ref: RecordRef, change: PendingChange): void {
    this.changes.delete(keyOf(ref));
    this.changes.set(keyOf(ref), change);
    const [oldest = ''] = this.changes.keys();
    if (this.changes.size > MAX_TRACKED) this.changes.delete(oldest);
  }

  private knownTemplates(): Map<string, string> {
    const { saved } = this.deps;
    const documented = this.deps.isTrackily()
      ? DOCUMENTED_KINDS.map((kind) => [kind, `trackily://${kind}/{}`] as const)
      : [];
    this.templates ??= new Map(
      templatesIn(listOf(saved.answer(TEMPLATES)?.['resourceTemplates']).map(objectOf)),
    );
    return new Map([...documented, ...this.templates]);
  }

  private refreshTemplates(): Promise<void> {
    if (this.templatesRead && Date.now() < this.templatesRead.validUntil) return this.templatesRead.done;
    const readPage = async (cursor: string | undefined): Promise<JsonObject> => {
      const { result, error } = await this.deps.upstream.read(
        TEMPLATES,
        { cursor },
        { silenceMs: 10_000, retries: 0 },
      );
      // Any other error says nothing about the templates, so those that we have stay.
      if (error && error['code'] !== ERROR.methodNotFound) throw new Error(textOf(error['message']));
      return result ?? {};
    };
    const done = readPages(readPage, MAX_TEMPLATE_PAGES).then(
      (pages) => void (this.templates = new Map(templatesIn(itemsOf(pages, 'resourceTemplates')))),
      (error: unknown) => {
        // A server that was out of reach is asked again as soon as a record is read.
        const wait = error instanceof UpstreamError ? 0 : TEMPLATES_RETRY_MS;
        this.templatesRead = { validUntil: Date.now() + wait, done: Promise.resolve() };
      },
    );
    this.templatesRead = { validUntil: Date.now() + TEMPLATES_LIFE_MS, done };
    return done;
  }
}
