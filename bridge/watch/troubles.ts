import type { Language, Localized } from '../../common/language.ts';
import { pathLabel, numberText } from '../../common/watch-text.ts';
import { coolingLeft, type Watch } from './stored-watches.ts';
import { plainName, sentence } from './watch-words.ts';

/** A read must fail twice, or three times at a short interval, so that a blip is not announced. */
const GRACE_MS = 25_000;
/** Longer than the minute after which an outage is announced by itself. */
const OUTAGE_GRACE_MS = 65_000;
/** Watches that fail together make one notification. */
const GATHER_MS = 500;
const RECHECK_MS = 2000;

/** Why a watch cannot see, or not everything. Only `unread` may pass by itself within seconds. */
export interface Trouble {
  sort: 'unread' | 'field' | 'partial' | 'unclear';
  text: Localized;
  /** The next try is a long way off. */
  lasting?: boolean;
}

/** With the other sorts, it still sees some of what it watches. */
export function isBlinding({ sort }: Trouble): boolean {
  return sort === 'unread' || sort === 'field';
}

export function missingField(label: (language: Language) => string): Trouble {
  return { sort: 'field', text: sentence((words, language) => words.fieldGone(label(language))) };
}

export function unclearFigure(label: string, text: string, [first = 0, second = 0]: number[]): Trouble {
  return {
    sort: 'unclear',
    text: sentence((words, language) =>
      words.unclear(
        pathLabel(label, language),
        plainName(text),
        numberText(first, language),
        numberText(second, language),
      ),
    ),
  };
}

interface TroubleOwner {
  isDown(): boolean;
  hasAnnouncedOutage(): boolean;
  /** Reads the healthy watches now: if the same cause stops them too, one notification covers all. */
  recheckOthers(): void;
  announce(troubled: [Watch, Trouble][], quiet: boolean): void;
}

/** One instance's watches that cannot see. Each says so once, until it sees again. */
export class Troubles {
  private readonly current = new Map<Watch, Trouble & { since?: number }>();
  private readonly due = new Set<Trouble['sort']>();
  private gathering: NodeJS.Timeout | undefined;

  constructor(private readonly owner: TroubleOwner) {}

  of(watch: Watch): Trouble | undefined {
    return this.current.get(watch);
  }

  /** After every attempt to read for the watch. */
  note(watch: Watch, trouble: Trouble | undefined): void {
    if (!trouble) {
      this.current.delete(watch);
      if (watch.troubles) watch.troubles.told = [];
      return;
    }
    const earlier = this.current.get(watch);
    const since = (earlier?.sort === trouble.sort ? earlier.since : undefined) ?? Date.now();
    this.current.set(watch, { ...trouble, since });
    const grace = this.owner.isDown() ? OUTAGE_GRACE_MS : Math.min(GRACE_MS, 3000 * watch.intervalSeconds);
    const mayPass = trouble.sort === 'unread' && !trouble.lasting && Date.now() - since < grace;
    if (mayPass || !this.isNews(watch, trouble)) return;
    const rechecks =
      trouble.sort === 'unread' && !trouble.lasting && !this.due.has('unread') && !this.owner.isDown();
    this.due.add(trouble.sort);
    this.gathering ??= setTimeout(() => this.announceDue(), rechecks ? RECHECK_MS : GATHER_MS);
    if (rechecks) this.owner.recheckOthers();
  }

  forget(watch: Watch): void {
    this.current.delete(watch);
  }

  /** Also called before sleep, so that each failure gets a new grace period on waking. */
  stop(): void {
    clearTimeout(this.gathering);
    this.gathering = undefined;
    this.due.clear();
    for (const trouble of this.current.values()) trouble.since = undefined;
  }

  private sortOf({ sort }: Trouble): string {
    return sort === 'unread' && this.owner.hasAnnouncedOutage() ? 'outage' : sort;
  }

  private isNews({ troubles }: Watch, trouble: Trouble): boolean {
    const { told = [], toldAt } = troubles ?? {};
    // A row at the edge of a ranking comes and goes, so this cools down too.
    return told.length === 0 ? coolingLeft(toldAt) <= 0 : !told.includes(this.sortOf(trouble));
  }

  private announceDue(): void {
    const troubled = [...this.current].filter(
      ([watch, trouble]) => this.due.has(trouble.sort) && this.isNews(watch, trouble),
    );
    this.gathering = undefined;
    this.due.clear();
    for (const [watch, trouble] of troubled)
      watch.troubles = { told: [...(watch.troubles?.told ?? []), this.sortOf(trouble)], toldAt: Date.now() };
    for (const quiet of [false, true]) {
      // An outage has had its own notification.
      const group = troubled.filter(
        ([watch, trouble]) => quiet === (watch.muted || this.sortOf(trouble) === 'outage'),
      );
      if (group.length > 0) this.owner.announce(group, quiet);
    }
  }
}
