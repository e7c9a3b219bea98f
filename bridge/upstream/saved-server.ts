import * as z from 'zod';
import { StoredFile, type DamageListener } from '../store/stored-file.ts';
import { objectOf, stringify, type JsonObject } from '../wire/json.ts';
import { tryParseJson } from '../wire/parse-json.ts';
import { LIST_METHODS } from '../wire/protocol.ts';
import type { Redactor } from '../wire/redactor.ts';
import type { ServerDescription } from './handshake.ts';

const object = z.custom<JsonObject>((value) => typeof value === 'object' && value !== null);
const description = z.object({
  era: z.enum(['legacy', 'modern']),
  protocolVersion: z.string(),
  serverInfo: object,
  capabilities: object,
  instructions: z.string(),
});
/** Answers are JSON text, which keeps their numbers exact. */
const content = z.object({ answers: z.record(z.string(), z.string()) });

/** The last handshake and lists of an instance, for when it is slow or away. */
export class SavedServer {
  private readonly file: StoredFile<z.infer<typeof content>>;
  private readonly answers: Record<string, string>;
  private known: ServerDescription | undefined;

  constructor(
    path: string,
    private readonly redactor: Redactor,
    onDamage: DamageListener,
    private readonly changed: () => void,
  ) {
    this.file = new StoredFile(path, { schema: content, migrations: [] }, onDamage);
    this.answers = this.file.read()?.answers ?? {};
    this.known = description.safeParse(this.answer('handshake')).data;
  }

  get description(): ServerDescription | undefined {
    return this.known;
  }

  saveDescription(server: ServerDescription): void {
    this.known = server;
    this.save('handshake', { ...server });
  }

  answer(method: string): JsonObject | undefined {
    const text = this.answers[method];
    return text === undefined ? undefined : objectOf(tryParseJson(text));
  }

  /** Returns whether the result differs from the one saved. */
  save(method: string, result: JsonObject): boolean {
    const text = stringify(this.redactor.redact({ ...result, ttlMs: undefined }));
    if (this.answers[method] === text) return false;
    this.answers[method] = text;
    this.write();
    return true;
  }

  forgetLists(): void {
    for (const method of LIST_METHODS.keys()) delete this.answers[method];
    this.write();
  }

  private write(): void {
    // Only a fallback: with a full disk the bridge goes on from memory.
    this.file.write({ answers: this.answers }).catch(() => undefined);
    this.changed();
  }

  settled(): Promise<void> {
    return this.file.settled();
  }
}
