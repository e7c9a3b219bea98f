import type { KindOutline, RecordCondition, TemplateName } from '../../../common/watches.ts';
import { bareKey, oneOf, wordsOf } from '../../classify/vocabulary.ts';

type Meaning = 'roi' | 'profit' | 'spend' | 'conversions';

/** What trackers call the figures that templates need. */
const MEANINGS: [Meaning, RegExp][] = [
  ['roi', oneOf('roi|return on investment|retour sur investissement|rentabilite')],
  ['profit', oneOf('(?:net )?profits?|(?:benefices?|marge)(?: nette| net)?|pnl')],
  ['spend', oneOf('(?:ad |media )?(?:spend|spent|costs?)|depenses?|couts?')],
  ['conversions', oneOf('conversions?|convs?|leads|sales|ventes')],
];
/** Words that leave a figure what it is. "Per", "rate" and "cents" do not. */
const QUALIFIER = oneOf(
  'total|totale?s|today|jour|du|amount|montant|count|nb|nombre|de|pct|percent(?:age)?|pourcent(?:age)?|usd|eur',
);
const SPEND_LIMIT = 100;

function meaningOf(field: string): Meaning | undefined {
  // In `spend.amount` the last level is only a qualifier.
  const levels = field.split('.').map((key) =>
    wordsOf(key)
      .filter((word) => !QUALIFIER.test(word))
      .join(' '),
  );
  const name = levels.findLast((level) => level !== '' && level !== 'value') ?? '';
  return MEANINGS.find(([, pattern]) => pattern.test(name))?.[0];
}

function fieldFor(meaning: Meaning | undefined, fields: string[]): string | undefined {
  const alike = fields.filter((field) => meaning && meaningOf(field) === meaning);
  return (
    alike.find((field) => wordsOf(field).some((word) => /^(?:today|jour|aujourd)$/.test(word))) ?? alike[0]
  );
}

/** The field that a model means: `spend` may be the tracker's `stats.cost`. */
export function fieldNamed(name: string, fields: string[]): string | undefined {
  const ending = fields.filter((field) => bareKey(field.split('.').at(-1) ?? '') === bareKey(name));
  return (
    fields.find((field) => field === name) ??
    fields.find((field) => bareKey(name) !== '' && bareKey(field) === bareKey(name)) ??
    fieldFor(meaningOf(name), fields) ??
    (ending.length === 1 && bareKey(name) !== '' ? ending[0] : undefined)
  );
}

/** The templates whose fields the data has. */
export function templatesFor(fields: string[]): KindOutline['templates'] {
  const [roi, profit, spend, conversions] = MEANINGS.map(([meaning]) => fieldFor(meaning, fields));
  if (!spend) return [];
  const starts: [TemplateName, string | undefined, RecordCondition['side'], number][] = [
    ['losing', roi ?? profit, 'below', 0],
    ['noConversion', conversions, 'below', 1],
    ['winner', roi ?? profit, 'above', roi ? 30 : SPEND_LIMIT],
  ];
  const spending = { field: spend, side: 'above', limit: SPEND_LIMIT } as const;
  return starts.flatMap(([name, field, side, limit]) =>
    field ? [{ name, where: [{ field, side, limit }, spending] }] : [],
  );
}

/** What conditions amount to, so that an alert says "losing" only of records that are. */
export function templateOf(where: RecordCondition[]): TemplateName | undefined {
  const has = (
    meanings: Meaning[],
    side: RecordCondition['side'],
    fits: (limit: number) => boolean,
  ): boolean =>
    where.some(
      (each) =>
        each.side === side && fits(each.limit) && meanings.some((one) => one === meaningOf(each.field)),
    );
  const spends = has(['spend'], 'above', (limit) => limit >= 0);
  if (spends && has(['conversions'], 'below', (limit) => limit <= 1)) return 'noConversion';
  if (has(['roi', 'profit'], 'below', (limit) => limit <= 0)) return 'losing';
  return spends && has(['roi', 'profit'], 'above', (limit) => limit > 0) ? 'winner' : undefined;
}
