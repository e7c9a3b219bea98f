import type { Language } from '../../common/language.ts';
import { recordMessages } from '../../common/messages/records.ts';
import type { Line } from '../../common/prompts.ts';
import { isIdKey, isLabelKey, keyTest } from '../classify/vocabulary.ts';
import { amountOf, isActive, isChanged, keyOfField, type Field } from '../records/fields.ts';
import { amountsOf, type Pair } from '../records/pairs.ts';
import { kindNamedBy } from '../records/references.ts';
import { textOf, type Json } from '../wire/json.ts';
import { idText } from './headline.ts';
import { numberText, quotedName, valueText } from './values.ts';
import { inSentence, labelFor } from './words.ts';

/** What is known around a record. */
export interface RecordContext {
  language: Language;
  currency?: string;
  /** The name of another record, if it was looked up. */
  nameOf?(kind: string, id: string): string | undefined;
}

const isMoneyKey = keyTest(
  '(?:daily|total|max)?(?:budget|bid|payout|spend|spent|cost|revenue|profit|epc|cpc)|spendlimit|depenses?|revenus?|benefice|enchere',
);
const isCurrencyKey = keyTest('currency(?:code)?|devise');
export const isResultKey = keyTest('roi(?:pct|percent)?|(?:net)?profit|benefice');
const isSpendKey = keyTest('(?:total)?(?:spend|spent|cost)|depenses?|cout');
const isRoiKey = keyTest('roi(?:pct|percent)?');
const HISTORY_FIGURES = [keyTest('clicks|clics'), keyTest('conversions'), keyTest('revenue|revenus?')];
const SETTING_FIGURES = [keyTest('(?:daily)?budget(?:quotidien|journalier)?'), keyTest('payout|commission')];

export function currencyOf(fields: Field[]): string | undefined {
  return /^(?:[A-Z]{3}|[$€£])$/.exec(
    textOf(fields.find((field) => isCurrencyKey(keyOfField(field)))?.value),
  )?.[0];
}

/** A unit appears only when the data gives it. */
function amountText(
  key: string,
  value: Json | undefined,
  { language, currency }: RecordContext,
  sharedUnit?: string,
): string | undefined {
  const amount = isLabelKey(key) ? undefined : amountOf(key, value);
  if (!amount) return undefined;
  const unit = amount.unit ?? sharedUnit ?? (isMoneyKey(key) ? currency : undefined);
  const digits =
    typeof value === 'string' ? numberText(amount.value, language) : valueText(key, value, language);
  return unit ? `${digits}\u00a0${unit}` : digits;
}

function figuresAmong(fields: Field[], tests: ((key: string) => boolean)[]): Field[] {
  return tests.flatMap(
    (test) => fields.find((field) => test(keyOfField(field)) && amountOf('', field.value)) ?? [],
  );
}

/** What it spends, and its ROI or else its profit. */
function keyFigures(fields: Field[]): Field[] {
  return [
    ...figuresAmong(fields, [isSpendKey]),
    ...figuresAmong(fields, [isRoiKey, isResultKey]).slice(0, 1),
  ];
}

/** The budget or payout, which a dialog gives when it has no `before → after` to show. */
export const settingFigures = (fields: Field[]): Field[] => figuresAmong(fields, SETTING_FIGURES);

export function figureText(field: Field, context: RecordContext): string {
  const key = keyOfField(field);
  return `${inSentence(labelFor(key, context.language))}\u00a0${amountText(key, field.value, context)}`;
}

/** "spend 1,212 · ROI 34 %". Only numbers get here, so no text of a record can pass for a figure. */
export function figuresText(
  fields: Field[],
  show: { settings: boolean; history: boolean },
  context: RecordContext,
): string {
  const figures = show.history ? figuresAmong(fields, HISTORY_FIGURES) : [];
  if (figures.length === 0)
    figures.push(...(show.settings ? settingFigures(fields) : []), ...keyFigures(fields));
  const state = isActive(fields) === false ? [recordMessages[context.language].paused] : [];
  return [...state, ...figures.map((field) => figureText(field, context))].join(' · ');
}

function referenceText(key: string, id: Json | undefined, { language, nameOf }: RecordContext): string {
  const name = nameOf?.(kindNamedBy(key), String(id));
  return name === undefined
    ? idText(String(id), language)
    : `${quotedName(name, language)} (${idText(String(id), language)})`;
}

/** "Landing “Quiz” (1), offer “Keto” (1)". */
function rowText({ row = {} }: Pair, context: RecordContext): string {
  const parts = Object.entries(row).map(([key, id]) =>
    key === '#'
      ? `#${String(id)}`
      : `${labelFor(kindNamedBy(key) || key, context.language)} ${referenceText(key, id, context)}`,
  );
  return parts.map((part, at) => (at === 0 ? part : inSentence(part))).join(', ');
}

export function pairLabel(pair: Pair, language: Language): string {
  return labelFor(keyOfField(pair), language);
}

/** How much an amount moves: "×12", "+20 %". */
function movement(pair: Pair, language: Language): string | undefined {
  const { before = 0, after = 0 } = amountsOf(pair) ?? {};
  if (before <= 0 || after <= 0 || before === after) return undefined;
  if (after >= 2 * before) return `×${numberText(after / before, language, 1)}`;
  return `${after > before ? '+' : ''}${numberText((100 * (after - before)) / before, language, 1)}\u00a0%`;
}

/** "Daily budget: 1,400 → 16,800 (×12)". The members of a list's row come under a heading for that row. */
export function pairLines(pairs: Pair[], context: RecordContext): Line[] {
  const { language } = context;
  return pairs.flatMap((pair, at) => {
    const key = keyOfField(pair);
    const unit = amountOf(key, pair.before)?.unit;
    const text = (value: Json | undefined): string => {
      const isReference = isIdKey(key) && (typeof value === 'number' || typeof value === 'string');
      return isReference
        ? referenceText(key, value, context)
        : (amountText(key, value, context, unit) ?? valueText(key, value, language));
    };
    const isSame = !isChanged(pair);
    const line: Line = {
      depth: pair.row ? 1 : 0,
      label: pairLabel(pair, language),
      ...(!isSame && { before: text(pair.before) }),
      value: text(pair.after),
      remark: isSame ? recordMessages[language].unchanged : movement(pair, language),
    };
    const opensRow = pair.row && pair.row !== pairs[at - 1]?.row;
    return opensRow ? [{ depth: 0, label: '', value: rowText(pair, context) }, line] : [line];
  });
}
