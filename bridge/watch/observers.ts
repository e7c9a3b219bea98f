import type { Language } from '../../common/language.ts';
import { watchMessages } from '../../common/messages/watches.ts';
import { pathLabel } from '../../common/watch-text.ts';
import type { Words } from './alert-text.ts';
import { absentFrom, changeLines, changesBetween, identityOf } from './changes.ts';
import { resourceField, type Field } from './fields.ts';
import { figureText, isBeyond, markShownBy, readingsOf } from './figures.ts';
import { coolingLeft, type ResourceWatch } from './stored-watches.ts';
import { Throttle } from './throttle.ts';
import { missingField, unclearFigure, type Trouble } from './troubles.ts';

/** Between two alerts about one resource, while it keeps changing. */
const GAPS_SECONDS = [3, 5, 15, 30, 60];

type ThresholdState = NonNullable<ResourceWatch['threshold']>;
type Limit = Exclude<ResourceWatch['condition'], { kind: 'any-change' }>;

/** `subject` is the resource's name. */
export type Lines = (subject: string, words: Words, language: Language) => string[];

/** Follows one resource for one watch. */
export interface Observer {
  observe(fields: Field[]): Trouble | undefined;
  stop(): void;
}

export function observerFor(watch: ResourceWatch, announce: (lines: Lines) => void): Observer {
  return watch.threshold && watch.condition.kind !== 'any-change'
    ? new Threshold(watch, watch.condition, watch.threshold, announce)
    : new AnyChange(watch, announce);
}

/** Compares with the state at its last alert, so that a burst of changes makes one alert that ends on the last state. */
class AnyChange implements Observer {
  private latest: Field[] = [];
  private readonly throttle: Throttle;

  constructor(
    private readonly watch: Pick<ResourceWatch, 'seen'>,
    announce: (lines: Lines) => void,
  ) {
    this.throttle = new Throttle(GAPS_SECONDS, () => {
      const changes = changesBetween(watch.seen, this.latest);
      watch.seen = this.latest;
      if (changes.length > 0) announce((...wording) => changeLines(changes, ...wording));
    });
  }

  observe(fields: Field[]): undefined {
    this.latest = fields;
    if (changesBetween(this.watch.seen, fields).length > 0) this.throttle.request();
  }

  stop(): void {
    this.throttle.cancel();
  }
}

/**
 * Fires on crossing, or at once if the limit is already passed. A new crossing within the cool-down is announced at its
 * end, if it still holds. The watch's `seen` holds this field of this row from every list, to tell a row that moved
 * from one also listed elsewhere.
 */
class Threshold implements Observer {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly watch: Pick<ResourceWatch, 'seen'>,
    private readonly limit: Limit,
    private readonly state: ThresholdState,
    private readonly announce: (lines: Lines) => void,
  ) {}

  observe(fields: Field[]): Trouble | undefined {
    this.stop();
    const { state, watch, limit } = this;
    const identity = identityOf(state.field);
    const alike = fields.filter((field) => field.name === state.field.name && identityOf(field) === identity);
    const at = (path: string): Field | undefined => fields.find((field) => field.path === path);
    const field = at(limit.path) ?? at(state.field.path) ?? absentFrom(alike, watch.seen)[0];
    watch.seen = alike;
    const { label } = resourceField(field ?? state.field);
    if (field?.number === undefined) return missingField((language) => pathLabel(label, language));

    // `0,950` yesterday settles `1,050` today.
    state.mark = markShownBy(field.value) ?? markShownBy(state.field.value) ?? state.mark;
    state.field = field;
    const readings = readingsOf(field.value, state.mark ?? field.mark, field.name);
    const beyond = isBeyond(limit.kind, limit.limit, readings);
    if (beyond === undefined) return unclearFigure(label, field.value, readings);
    if (beyond) this.fireIfDue();
    else state.armedAt = field;
    return undefined;
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private fireIfDue(): void {
    const { state, limit } = this;
    const { field, armedAt, firedAt } = state;
    if (!armedAt && firedAt !== undefined) return;
    const wait = coolingLeft(firedAt);
    if (wait > 0) {
      this.timer = setTimeout(() => this.fireIfDue(), wait);
      return;
    }
    state.armedAt = undefined;
    state.firedAt = Date.now();
    this.announce((subject, words, language) => {
      const [line] = changeLines(
        [{ field, before: armedAt ?? field, after: field }],
        subject,
        words,
        language,
      );
      return [`${line} (${watchMessages[language][limit.kind](figureText(limit.limit, language))})`];
    });
  }
}
