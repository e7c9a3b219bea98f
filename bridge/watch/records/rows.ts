import { readQuantity } from '../../../common/numbers.ts';
import { shortName } from '../../../common/watch-text.ts';
import { isSecretName, maskSecrets } from '../../classify/secrets.ts';
import { isIdKey, keyTest, oneOf, wordsOf } from '../../classify/vocabulary.ts';
import { isObject, numberOf, textOf, type Json, type JsonObject } from '../../wire/json.ts';
import { kindNamed } from './kinds.ts';

/** One record, reduced to what a watch needs. */
export interface Row {
  id: string;
  name: string;
  /** Undefined if the data does not say. */
  paused?: boolean;
  /** By field. An amount that came as text stays text. */
  figures: Map<string, number | string>;
}

export function pausedLast(one: Row, other: Row): number {
  return Number(one.paused ?? false) - Number(other.paused ?? false);
}

type KeyRole = 'id' | 'name' | 'reference' | 'active' | 'paused' | 'status' | 'figure' | 'secret' | 'other';

const MAX_DEPTH = 3;
const MAX_KEYS = 200;
const isRowsKey = keyTest(
  'data|items|results?|resultats?|rows|records|list|liste|entries|edges|nodes|lignes|donnees',
);
const PAUSED_STATUS =
  /^(?:paused?|en[ _]pause|inacti|disabled|d[ée]sactiv|stopp|arr[êe]t|archiv|suspend|off$|deleted)/i;
const ROLES: [KeyRole, RegExp][] = [
  ['id', oneOf('id|uuid|identifiant')],
  ['name', oneOf('(?:display )?name|title|label|nom|titre|libelle|intitule')],
  ['reference', oneOf('ref|reference|key|code|slug')],
  ['active', oneOf('(?:is |est )?(?:active|actif|enabled|running)')],
  ['paused', oneOf('(?:is |en )?paused?')],
  ['status', oneOf('(?:effective )?status|statut|state|etat')],
];

/** The rows of a list, wherever the reply keeps them, and the objects around them. */
export function findRows(
  roots: Json[],
  kind: string,
): { objects: JsonObject[]; envelopes: JsonObject[] } | undefined {
  const found: { objects: JsonObject[]; envelopes: JsonObject[]; rank: number }[] = [];
  const visit = (value: Json | undefined, key: string, envelopes: JsonObject[]): void => {
    const rank = kindNamed(key) === kind ? 2 : key === '' || isRowsKey(key) ? 1 : 0;
    if (Array.isArray(value)) {
      // An empty list proves that there are no rows only under a name that says so.
      if (value.every(isObject) && (value.length > 0 || rank > 0))
        found.push({ objects: value, envelopes, rank });
    } else if (isObject(value) && envelopes.length <= MAX_DEPTH) {
      const members = Object.entries(value);
      const isById = members.length > 0 && members.every(([id, row]) => /\d/.test(id) && isObject(row));
      if (isById)
        found.push({
          objects: members.map(([id, row]) => ({ id, ...(row as JsonObject) })),
          envelopes,
          rank,
        });
      else for (const [name, member] of members) visit(member, name, [...envelopes, value]);
    }
  };
  // Some servers send each row as a block of its own.
  const blocks = roots.filter(isObject);
  const isRow = (block: JsonObject): boolean => Object.keys(block).some((key) => roleOf(key, kind) === 'id');
  for (const root of roots) if (!isObject(root) || !isRow(root)) visit(root, '', []);
  if (found.length === 0 && blocks.length > 0 && blocks.every(isRow))
    return { objects: blocks, envelopes: [] };
  return found.sort((a, b) => b.rank - a.rank || b.objects.length - a.objects.length)[0];
}

/** `campaign_id` and `nom_campagne` are a campaign's own id and name, and `offer_id` is not. */
function roleOf(key: string, kind: string): KeyRole {
  const words = wordsOf(key.slice(0, 200));
  const own = [
    words.join(' '),
    kindNamed(words.slice(0, -1).join(' ')) === kind ? words.at(-1) : '',
    kindNamed(words.slice(1).join(' ')) === kind ? words[0] : '',
  ];
  const role = ROLES.find(([, pattern]) => own.some((text) => pattern.test(text ?? '')))?.[0];
  if (role) return role;
  if (kindNamed(key) === kind) return 'name';
  return isIdKey(key) ? 'other' : isSecretName(key) ? 'secret' : 'figure';
}

/** Makes rows of one kind's objects. They share their keys, so each key is examined once. */
export class RowReader {
  private readonly roles = new Map<string, KeyRole>();

  constructor(private readonly kind: string) {}

  /** Rows with no id are known by their names, which two may share. */
  rowsOf(records: JsonObject[]): Row[] {
    const uses = new Map<string, number>();
    return records
      .flatMap((record) => this.rowOf(record) ?? [])
      .map((row) => {
        const count = (uses.get(row.id) ?? 0) + 1;
        uses.set(row.id, count);
        return count === 1 ? row : { ...row, id: `${row.id} (${count})` };
      });
  }

  /** Undefined if nothing tells the record from the others. */
  rowOf(record: JsonObject, knownId?: string): Row | undefined {
    const figures: Row['figures'] = new Map();
    const own: Partial<Record<KeyRole, Json>> = {};
    // Level by level, so that the record's own name comes before that of its offer.
    const levels = [{ object: this.unwrapped(record), path: '', depth: 0, isOwn: true }];
    for (const { object, path, depth, isOwn } of levels) {
      for (const [key, value = null] of Object.entries(object).slice(0, MAX_KEYS)) {
        const role = this.roleOf(key);
        if (value === null || Array.isArray(value) || (role === 'secret' && isSecretName(key, value)))
          continue;
        if (isObject(value)) {
          const inner = {
            object: value,
            path: `${path}${key}.`,
            depth: depth + 1,
            isOwn: isOwn && (role === 'name' || key === 'attributes'),
          };
          if (depth < MAX_DEPTH && levels.length < MAX_KEYS) levels.push(inner);
        } else if (role === 'figure' || role === 'secret') {
          const figure = figureIn(value);
          if (figure !== undefined) figures.set(path + key, figure);
        } else if (isOwn && value !== '') own[role] ??= value;
      }
    }
    const id = knownId ?? own.id ?? own.reference ?? own.name;
    if (id === undefined) return undefined;
    const name = own.name === undefined ? `#${String(id)}` : textOf(maskSecrets(String(own.name)));
    return { id: shortName(String(id), 200), name: shortName(name, 200), paused: pausedBy(own), figures };
  }

  /** `{"campaign": {…}}` and `{"node": {…}}` hold the record itself. */
  private unwrapped(record: JsonObject): JsonObject {
    const keys = Object.keys(record);
    const wrappers = keys.filter((key) => isObject(record[key]));
    const [only] = wrappers;
    const isWrapper =
      only &&
      wrappers.length === 1 &&
      keys.every((key) => key === only || /^(?:success|ok|cursor)$/.test(key));
    return isWrapper ? this.unwrapped(record[only] as JsonObject) : record;
  }

  private roleOf(key: string): KeyRole {
    const role = this.roles.get(key) ?? roleOf(key, this.kind);
    this.roles.set(key, role);
    return role;
  }
}

function figureIn(value: Json): number | string | undefined {
  const text = String(value);
  if (typeof value !== 'number' && readQuantity(text).reading.kind === 'none') return undefined;
  return numberOf(value) ?? text.trim();
}

function pausedBy({ active, paused, status }: Partial<Record<KeyRole, Json>>): boolean | undefined {
  const isOn = (flag: Json): boolean => !/^(?:false|0|no|non)$/i.test(String(flag));
  if (paused !== undefined) return isOn(paused);
  if (active !== undefined) return !isOn(active);
  return typeof status === 'string' ? PAUSED_STATUS.test(status) : undefined;
}
