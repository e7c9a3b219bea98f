import type { ResourceField } from '../../common/watches.ts';
import type { Language } from '../../common/language.ts';
import { visibleText } from '../../common/plain-text.ts';

/** The time alone for today, with the day otherwise. */
export function formatMoment(time: number, language: Language): string {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  const day = today ? {} : ({ day: 'numeric', month: 'short' } as const);
  return date.toLocaleString(language, { ...day, hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
}

export function startOfDay(daysBack: number): number {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysBack).getTime();
}

/** A figure with the language's decimal sign, every digit kept. */
export function formatFieldValue({ value, numeric }: ResourceField, language: Language): string {
  return visibleText(numeric && language === 'fr' ? value.replace(/^(-?\d+)\.(\d+)$/, '$1,$2') : value);
}

export function formatUnit(value: number, unit: string, language: Language): string {
  return value.toLocaleString(language, { style: 'unit', unit, unitDisplay: 'long' });
}

export function formatSeconds(seconds: number, language: Language): string {
  if (seconds % 3600 === 0) return formatUnit(seconds / 3600, 'hour', language);
  const [minutes, rest] = [
    formatUnit(Math.floor(seconds / 60), 'minute', language),
    formatUnit(seconds % 60, 'second', language),
  ];
  return seconds < 60 ? rest : seconds % 60 === 0 ? minutes : `${minutes} ${rest}`;
}
