import type { FieldChange, RecordChange } from '../../common/activity.ts';
import { shorten } from '../../common/plain-text.ts';
import { maskSecrets } from '../classify/secrets.ts';
import { differences, isChanged, isLive, pathOf, type Difference } from '../records/fields.ts';
import type { LookedUp } from '../records/named-records.ts';
import { stringify, type Json } from '../wire/json.ts';
import { tryParseJson } from '../wire/parse-json.ts';

const MAX_RECORDS = 30;
const MAX_FIELDS = 40;
const MAX_VALUE_LENGTH = 8000;
const MAX_NAME_LENGTH = 200;

function fieldChange({ path, before, after }: Difference): FieldChange {
  const texts = [before, after].map((value) =>
    value === undefined ? undefined : stringify(maskSecrets(value)),
  );
  const cut = texts.some((text = '') => text.length > MAX_VALUE_LENGTH) || undefined;
  const [was, is] = texts.map((text) => text && shorten(text, MAX_VALUE_LENGTH));
  return { path: path.map((step) => shorten(step, MAX_NAME_LENGTH)), before: was, after: is, cut };
}

/** A value that was cut is no longer JSON, and is given as its text. */
export function differenceIn({ path, before, after }: FieldChange): Difference {
  const read = (text: string | undefined): Json | undefined =>
    text === undefined || text === 'null' ? text && null : (tryParseJson(text) ?? text);
  return { path, before: read(before), after: read(after) };
}

/** Only which records they are, for a call that has not been sent. */
export function namesOf(lookedUp: LookedUp[]): RecordChange[] {
  return lookedUp
    .filter(({ ref }) => ref.isSubject)
    .slice(0, MAX_RECORDS)
    .map(({ ref: { kind, id }, reading }) => {
      const name = reading.kind === 'found' ? reading.name : undefined;
      return { kind: shorten(kind, MAX_NAME_LENGTH), id, name: name && shorten(name, MAX_NAME_LENGTH) };
    });
}

/** What differs between two readings. Without a later one, it is what the call asks for. */
export function changesOf(before: LookedUp[], after: LookedUp[], deletes: boolean): RecordChange[] {
  const subjects = before.filter(({ ref }) => ref.isSubject);
  return namesOf(before).map((named, at) => {
    const { ref, reading, pairs } = subjects[at] as LookedUp;
    if (reading.kind !== 'found') return named;
    const later = after.find((each) => each.ref === ref)?.reading;
    const whole = deletes || later?.kind === 'missing' ? stringify(reading.record) : undefined;
    if (later?.kind === 'missing') return { ...named, whole };
    const changes =
      later?.kind === 'found'
        ? differences(reading.fields, later.fields).filter(
            (each) => !isLive(each) || pairs.some((pair) => pathOf(pair) === pathOf(each)),
          )
        : pairs.filter(isChanged);
    return {
      ...named,
      changes: changes.slice(0, MAX_FIELDS).map(fieldChange),
      changesCut: changes.length > MAX_FIELDS || undefined,
      unverified: later?.kind !== 'found' || undefined,
      whole,
    };
  });
}
