import { defaultEntry, readField } from '../../../common/form.ts';
import type { Language } from '../../../common/language.ts';

const LIMIT = { kind: 'number', name: 'limit', label: '', required: true, integer: false } as const;

/** Buyers type "100 €" and "−20 %": the unit is the tracker's own, so it is dropped. */
export function readLimit(text: string, language: Language): { value?: number; error?: string } {
  const { value, error } = readField(LIMIT, text.replace(/^\s*[$€£]|[%$€£]\s*$/g, ''), language);
  return { value: typeof value === 'number' ? value : undefined, error };
}

export function limitText(limit: number, language: Language): string {
  return String(defaultEntry({ ...LIMIT, default: limit }, language));
}
