const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
const FAMILIAR: Record<string, string> = { '\n': '↵', '\t': '⇥' };

/** Shows control and direction characters, which could otherwise forge a line or reverse a figure. */
export function visibleText(text: string): string {
  return text.replace(INVISIBLE, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
    return FAMILIAR[character] ?? `⟨U+${code}⟩`;
  });
}

/** At most `length` characters, the last being an ellipsis if any were dropped. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…`;
}

/** For a server's own words: half of an echoed token would no longer be recognised and hidden. */
export function shortenBetweenWords(text: string, length: number): string {
  return text.length > length ? text.slice(0, length).replace(/\S*$/, '…') : text;
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** Keeps Arabic or Hebrew from reversing the figures beside it, as in "50 → 800". */
export function isolated(text: string): string {
  return RIGHT_TO_LEFT.test(text) ? `\u200e\u2068${text}\u2069\u200e` : text;
}

/** Without case or accents: "ete" finds "Été". */
function folded(text: string): string {
  const lower = text.toLowerCase();
  return /[^ -~]/.test(lower) ? lower.normalize('NFD').replace(/\p{M}/gu, '') : lower;
}

/** A test of whether a text holds every word typed, whatever its case, its accents, a plural or a number's separators. */
export function searchFor(typed: string): (text: string) => boolean {
  const words = folded(typed)
    .replaceAll('−', '-')
    .split(/[\s“”«»→·]+/)
    .map((word) => word.replace(/[:,]$/, ''))
    .filter(Boolean);
  const spellings = words.map((word) => [
    ...new Set([
      word.replace(/(?<=\p{L}{3})(?:ies|s|x)$/u, ''),
      word.replaceAll(',', ''),
      word.replace(',', '.'),
    ]),
  ]);
  return (text) => {
    const searched = folded(text);
    return spellings.every((each) => each.some((spelling) => searched.includes(spelling)));
  };
}
