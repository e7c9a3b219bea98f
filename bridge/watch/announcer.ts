import type { Language } from '../../common/language.ts';
import { watchMessages } from '../../common/messages/watches.ts';
import { conditionsText, matchText, nounOf } from '../../common/watch-text.ts';
import type { Matches } from '../../common/watches.ts';
import { alertText, firstOf, plain, type AlertText, type Words } from './alert-text.ts';
import type { Alerts } from './alerts.ts';
import type { Lines } from './observers.ts';
import { templateOf } from './records/templates.ts';
import type { WatchSource } from './source.ts';
import type { RecordWatch, Watch } from './stored-watches.ts';
import { isBlinding, type Trouble } from './troubles.ts';
import { plainName } from './watch-words.ts';

const RECORDS_IN_NOTIFICATION = 8;
const RECORDS_IN_HISTORY = 50;
const MAX_TROUBLES = 4;

/** The first matches, one a line, and how many more there are. */
export function matchLines(
  { records, count }: Matches,
  most: number,
  words: Words,
  language: Language,
): string[] {
  const lines = records.slice(0, most).map((record) => matchText(record, language));
  return count > lines.length ? [...lines, words.more(count - lines.length)] : lines;
}

function nameOf(watch: Watch, language: Language): string {
  return 'resource' in watch
    ? plainName(watch.resource.name)
    : watchMessages[language].every(nounOf(watch.kind, language));
}

function momentText(time: number, language: Language): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return new Date(time).toLocaleString(language, {
    timeStyle: 'short',
    hourCycle: 'h23',
    dateStyle: isToday ? undefined : 'medium',
  });
}

/** Puts what one instance's watches find into words, and raises it. */
export class Announcer {
  constructor(
    private readonly source: Pick<WatchSource, 'id' | 'name'>,
    private readonly alerts: Pick<Alerts, 'raise'>,
    /** Called after each alert about a watch, so that a restart does not repeat it. */
    private readonly saveWatches: () => void,
  ) {}

  /** Without `watch`, the alert is an automatic one. */
  change(name: (words: Words) => string, lines: Lines, quiet: boolean, watch?: Watch): void {
    const text = this.text((words, language) => [
      plainName(name(words)),
      ...lines(name(words), words, language),
    ]);
    const kind = watch ? 'watch' : 'resource-changed';
    this.alerts.raise({ kind, instanceId: this.source.id, watchId: watch?.id, quiet, ...text });
    if (watch) this.saveWatches();
  }

  records(watch: RecordWatch, matches: Matches): void {
    const template = templateOf(watch.where);
    const upTo = (most: number): AlertText =>
      this.text((words, language) => [
        watchMessages[language].headlines[template ?? 'other'](matches.count, nounOf(watch.kind, language)),
        ...(template ? [] : [words.labelled(conditionsText(watch.where, language), '').trimEnd()]),
        ...matchLines(matches, most, words, language),
      ]);
    this.alerts.raise({
      kind: 'watch',
      instanceId: this.source.id,
      watchId: watch.id,
      quiet: watch.muted,
      ...upTo(RECORDS_IN_NOTIFICATION),
      details: matches.count > RECORDS_IN_NOTIFICATION ? upTo(RECORDS_IN_HISTORY).body : undefined,
    });
    this.saveWatches();
  }

  troubles(troubled: [Watch, Trouble][], quiet: boolean): void {
    const title = troubled.some(([, trouble]) => isBlinding(trouble)) ? 'troubleTitle' : 'partialTitle';
    const text = this.text((words, language) => {
      const lines = troubled.map(([watch, trouble]) => {
        const { checkedAt } = watch;
        const age =
          checkedAt && isBlinding(trouble)
            ? ` ${watchMessages[language].lastSeen(momentText(checkedAt, language))}`
            : '';
        return words.labelled(
          nameOf(watch, language),
          plain(trouble.text[language], 300).replace(/(?<![.…])$/, '.') + age,
        );
      });
      return [
        watchMessages[language][title](troubled.length),
        ...firstOf([...new Set(lines)], MAX_TROUBLES, words),
      ];
    });
    this.alerts.raise({ kind: 'watch-trouble', instanceId: this.source.id, quiet, ...text });
    this.saveWatches();
  }

  private text(write: (words: Words, language: Language) => [string, ...string[]]): AlertText {
    return alertText((words, language) => {
      const [title, ...lines] = write(words, language);
      return [words.labelled(plain(this.source.name), title), ...lines];
    });
  }
}
