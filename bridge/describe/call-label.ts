import type { Language, Localized } from '../../common/language.ts';
import { shorten } from '../../common/plain-text.ts';
import type { ToolClass } from '../../common/rules.ts';
import { maskSecrets } from '../classify/secrets.ts';
import type { LookedUp } from '../records/named-records.ts';
import { keyOf } from '../records/references.ts';
import type { Tool } from '../upstream/catalogue.ts';
import { objectOf, textOf, type JsonObject } from '../wire/json.ts';
import type { Redactor } from '../wire/redactor.ts';
import { headlineOf, type Action, type Subject } from './headline.ts';
import { argumentLines } from './readable-lines.ts';

const LABEL_LENGTH = 120;

export interface DescribedCall {
  name: string;
  arguments: JsonObject;
  tool: Tool | undefined;
  callClass: ToolClass;
}

export const subjectOf = ({ ref, reading }: LookedUp): Subject => ({
  ...ref,
  name: reading.kind === 'found' ? reading.name : undefined,
});

export function actionOf({ name, tool }: DescribedCall, [first]: LookedUp[]): Action {
  const { title, annotations } = tool?.definition ?? {};
  const field = first?.pairs.length === 1 ? first.pairs[0]?.path.at(-1) : undefined;
  return { tool: name, title: textOf(title) || textOf(objectOf(annotations)['title']), field };
}

/** Counts each kind of action: "Pause 7 campaigns · Delete campaign “FR Nutra”". */
export function headingOf(
  calls: { call: DescribedCall; lookedUp: LookedUp[] }[],
  language: Language,
): string {
  const byTool = new Map<string, typeof calls>();
  for (const each of calls) byTool.set(each.call.name, [...(byTool.get(each.call.name) ?? []), each]);
  const kinds = [...byTool.values()].flatMap((alike) => {
    const named = alike.flatMap(({ lookedUp }) => lookedUp.filter(({ ref }) => ref.isSubject));
    const subjects = [...new Map(named.map((each) => [keyOf(each.ref), each])).values()];
    const action = alike[0] && actionOf(alike[0].call, []);
    const count = subjects.length === 0 && alike.length > 1 ? ` (${alike.length})` : '';
    return action ? [headlineOf(action, subjects.map(subjectOf), language) + count] : [];
  });
  return kinds.join(' · ');
}

/** The call in one line, for a notification. With no record to name, its first argument tells it from its neighbours. */
export function labelOf(call: DescribedCall, lookedUp: LookedUp[], redactor: Redactor): Localized {
  const subjects = lookedUp.filter(({ ref }) => ref.isSubject);
  const label = (language: Language): string => {
    const given =
      subjects.length > 0
        ? []
        : argumentLines(redactor.redact(objectOf(maskSecrets(call.arguments))), language);
    const [first, second] = given.filter(({ value }) => value !== '');
    const detail = first ? ` (${first.label} ${first.value}${second ? ', …' : ''})` : '';
    return shorten(
      headlineOf(actionOf(call, subjects), subjects.map(subjectOf), language) + detail,
      LABEL_LENGTH,
    );
  };
  return { en: label('en'), fr: label('fr') };
}
