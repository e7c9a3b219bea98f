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
