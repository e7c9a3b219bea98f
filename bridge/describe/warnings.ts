import type { Language } from '../../common/language.ts';
import { recordMessages } from '../../common/messages/records.ts';
import { shorten } from '../../common/plain-text.ts';
import { isChanged, valueAt, type Difference } from '../records/fields.ts';
import type { LookedUp } from '../records/named-records.ts';
import { amountsOf, type Pair } from '../records/pairs.ts';
import { textOf } from '../wire/json.ts';
import { pairLabel } from './record-lines.ts';
import { numberText } from './values.ts';

/** `{subid}`, `{{click_id}}` or `[SUBID]`. */
const MACRO = /\{\{?[\w.-]{1,40}\}\}?|\[[A-Z_\d]{2,40}\]/g;
const LABEL_LENGTH = 40;
const MAX_MACROS = 5;

function addressWarnings(label: string, before: string, after: string, language: Language): string[] {
  const words = recordMessages[language];
  const [was, becomes] = [URL.parse(before), URL.parse(after)];
  if (!was?.host) return [];
  // An encoded macro is no longer filled in, so it counts as lost.
  const lost = [...new Set(before.match(MACRO))].filter((macro) => !after.includes(macro));
  // The end of a host says whose it is, so a long one loses its start.
  const hostText = (host: string | undefined): string => (host ? host.replace(/^.+(.{50})$/, '…$1') : '—');
  return [
    ...(becomes?.host === was.host
      ? []
      : [words.otherHost(label, hostText(was.host), hostText(becomes?.host))]),
    ...(lost.length > 0 ? [words.lostMacros(label, lost.slice(0, MAX_MACROS).join(' '))] : []),
  ];
}

/** An amount that doubles or falls to zero, and an address that changes host or loses a macro. */
export function warningsAbout(pair: Pair, language: Language): string[] {
  const words = recordMessages[language];
  const label = shorten(pairLabel(pair, language), LABEL_LENGTH);
  const amounts = amountsOf(pair.row && pair.after === undefined ? { ...pair, after: 0 } : pair);
  if (!amounts) return addressWarnings(label, textOf(pair.before), textOf(pair.after), language);
  const { before, after } = amounts;
  if (before <= 0) return [];
  if (after === 0) return [words.zero(label)];
  return after >= 2 * before ? [words.multiplied(label, numberText(after / before, language, 1))] : [];
}

/** An undo must not silently overwrite what was done to the record since the change. */
export function undoWarnings(
  changes: Difference[] | undefined,
  [subject]: LookedUp[],
  language: Language,
): string[] {
  const words = recordMessages[language];
  if (!changes || subject?.reading.kind === 'missing') return [];
  if (subject?.reading.kind !== 'found') return [words.undoUnchecked];
  const { fields } = subject.reading;
  const later = changes.filter(({ path, after }) =>
    isChanged({ path, before: after, after: valueAt(fields, path) }),
  );
  return later.map((change) => words.changedSince(shorten(pairLabel(change, language), LABEL_LENGTH)));
}
