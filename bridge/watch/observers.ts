import * as z from 'zod';
import type { Language, Localized } from '../../common/language.ts';
import { operationInputs } from '../../common/operations.ts';
import { sentence, type Words } from './alert-text.ts';
import { absentFrom, changeLines, changesBetween, identityOf, type Change } from './changes.ts';
import { resourceField, storedField, type Field } from './fields.ts';
import { figureText } from './figures.ts';
import { Throttle } from './throttle.ts';

const COOL_DOWN_MS = 15 * 60_000;

export const storedWatch = operationInputs['watches.add'].extend({
  id: z.string(),
  muted: z.boolean(),
  /** For any change: the fields as the person last heard of them. For a threshold: see `Threshold`. */
  seen: z.array(storedField),
  threshold: z
    .object({
      field: storedField,
      /** The last value on the quiet side of the limit. Absent once the crossing has been announced. */
      armedAt: storedField.optional(),
      firedAt: z.number().optional(),
      missing: z.boolean().optional(),
      missedAt: z.number().optional(),
    })
    .optional(),
});
export type Watch = z.infer<typeof storedWatch>;
type ThresholdState = NonNullable<Watch['threshold']>;
type Limit = Exclude<Watch['condition'], { kind: 'any-change' }>;

/** `subject` is the resource's name. */
export type Lines = (subject: string, words: Words, language: Language) => string[];

export interface Observer {
  /** Whether there is anything new to save. */
  observe(fields: Field[]): boolean;
  stop(): void;
}

/** Says what differs from the last time that it spoke, so a burst is one alert that ends on the last state. */
export class AnyChange implements Observer {
  private latest: Field[] = [];
  private readonly throttle: Throttle;

  constructor(
    private readonly state: { seen?: Field[] },
    gapsSeconds: readonly number[],
    announce: (lines: Lines, changes: Change[]) => void,
  ) {
    this.throttle = new Throttle(gapsSeconds, () => {
      const changes = changesBetween(state.seen ?? [], this.latest);
      state.seen = this.latest;
      if (changes.length > 0) announce((...setting) => changeLines(changes, ...setting), changes);
    });
  }

  observe(fields: Field[]): boolean {
    this.latest = fields;
    this.state.seen ??= fields;
    if (changesBetween(this.state.seen, fields).length > 0) this.throttle.request();
    return false;
  }

  stop(): void {
    this.throttle.cancel();
  }
}

function coolingLeft(since = -Infinity): number {
  return COOL_DOWN_MS - Math.abs(Date.now() - since);
}

export function isBeyond({ kind, limit }: Limit, { number = NaN }: Field): boolean {
  return kind === 'below' ? number < limit : number > limit;
}

export function fieldGone(field: Field): Localized {
  return sentence((words) => words.fieldGone(resourceField(field).label));
}

/**
 * Fires on crossing. A new crossing within the cool-down is announced at its end, if it still holds.
 * The watch's `seen` holds this field of this row from every list, to tell a row that moved from one also listed elsewhere.
 */
export class Threshold implements Observer {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly watch: Pick<Watch, 'seen'>,
    private readonly limit: Limit,
    private readonly state: ThresholdState,
    private readonly announce: (lines: Lines) => void,
  ) {}

  observe(fields: Field[]): boolean {
    const { state, watch } = this;
    const saved = JSON.stringify([state, watch.seen]);
    const identity = identityOf(state.field);
    const alike = fields.filter((field) => field.name === state.field.name && identityOf(field) === identity);
    const at = (path: string): Field | undefined => fields.find((field) => field.path === path);
    const field = at(this.limit.path) ?? at(state.field.path) ?? absentFrom(alike, watch.seen)[0];
    watch.seen = alike;
    if (field?.number === undefined) {
      this.miss();
    } else {
      state.missing = false;
      state.field = field;
      if (!isBeyond(this.limit, field)) state.armedAt = field;
    }
    this.fireIfDue();
    return saved !== JSON.stringify([state, watch.seen]);
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  /** A row at the edge of a ranking comes and goes, so this cools down too. */
  private miss(): void {
    const { state } = this;
    const known = state.missing || coolingLeft(state.missedAt) > 0;
    state.missing = true;
    if (known) return;
    state.missedAt = Date.now();
    this.announce((_subject, _words, language) => [fieldGone(state.field)[language]]);
  }

  private fireIfDue(): void {
    this.stop();
    const { state, limit } = this;
    const { field, armedAt, firedAt } = state;
    if (!armedAt || state.missing || !isBeyond(limit, field)) return;
    const wait = coolingLeft(firedAt);
    if (wait > 0) {
      this.timer = setTimeout(() => this.fireIfDue(), wait);
      return;
    }
    state.armedAt = undefined;
    state.firedAt = Date.now();
    this.announce((subject, words, language) => {
      const [line] = changeLines([{ field, before: armedAt, after: field }], subject, words, language);
      return [`${line} (${words.crossed[limit.kind](figureText(limit.limit, language))})`];
    });
  }
}
