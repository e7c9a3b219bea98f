import { isIdKey } from '../classify/vocabulary.ts';
import { isObject, listOf, objectOf, without, type JsonObject } from '../wire/json.ts';
import { amountOf } from './fields.ts';
import type { Pair } from './pairs.ts';
import { kindNamedBy } from './references.ts';

const identityOf = (row: JsonObject, keys: string[]): string =>
  keys.map((key) => `${key}=${String(row[key])}`).join();

/** What tells rows apart in both lists: the ids that all of them have, or else a text that is only put in another order. */
function identifyingKeys(before: JsonObject[], after: JsonObject[]): string[] | undefined {
  const rows = [...before, ...after];
  const shared = Object.keys(rows[0] ?? {})
    .filter((key) => rows.every((row) => key in row))
    .sort();
  const distinct = (list: JsonObject[], keys: string[]): number =>
    new Set(list.map((row) => identityOf(row, keys))).size;
  const areUnique = (keys: string[]): boolean =>
    keys.length > 0 && [before, after].every((list) => distinct(list, keys) === list.length);
  const isName = (key: string): boolean =>
    rows.every((row) => typeof row[key] === 'string' && !amountOf(key, row[key])) &&
    distinct(rows, [key]) === Math.max(before.length, after.length);
  return [shared.filter(isIdKey), ...shared.filter(isName).map((key) => [key])].find(areUnique);
}

function rowsByIdentity(
  list: JsonObject[],
  keys: string[] | undefined,
): Map<string, { row: JsonObject; members: JsonObject }> {
  return new Map(
    list.map((members, index) =>
      keys
        ? [identityOf(members, keys), { row: without(members, (key) => !keys.includes(key)), members }]
        : [`#${index + 1}`, { row: { '#': index + 1 }, members }],
    ),
  );
}

/** A list of rows, such as a flow's paths, becomes one pair for each member of each row. */
export function detailsOf(pair: Pair): Pair[] {
  const all = [...listOf(pair.before), ...listOf(pair.after)];
  if (!Array.isArray(pair.before) || !Array.isArray(pair.after) || all.length === 0 || !all.every(isObject))
    return [pair];
  const [earlier, later] = [pair.before.map(objectOf), pair.after.map(objectOf)];
  const identifying = identifyingKeys(earlier, later);
  const [before, after] = [rowsByIdentity(earlier, identifying), rowsByIdentity(later, identifying)];
  return [...new Map([...before, ...after])].flatMap(([identity, { row, members }]) => {
    const [was, becomes] = [before.get(identity)?.members, after.get(identity)?.members];
    // A link to another record that the row no longer gives is a change too.
    const links = without(was ?? {}, (key) => !isIdKey(key) || kindNamedBy(key) === '');
    const keys = Object.keys({ ...links, ...members }).filter((key) => !(key in row));
    // A row that is nothing but ids must still be seen to come or go.
    if (keys.length === 0)
      return [{ path: pair.path, before: was !== undefined, after: becomes !== undefined, row }];
    return keys.map((key) => ({
      path: [...pair.path, identity, key],
      before: was?.[key],
      after: becomes?.[key],
      row,
    }));
  });
}
