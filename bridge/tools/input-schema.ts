import { isFlagKey, isTokenKey } from '../classify/vocabulary.ts';
import {
  isObject,
  listOf,
  numberOf,
  objectOf,
  stringify,
  without,
  type Json,
  type JsonObject,
} from '../wire/json.ts';

const TYPES = new Map<Json, string>([
  ...['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'].map(
    (type) => [type, type] as const,
  ),
  ['int', 'integer'],
  ['float', 'number'],
  ['double', 'number'],
  ['bool', 'boolean'],
]);
const ONE_SCHEMA = /^(?:items|additionalProperties|propertyNames|contains|not|if|then|else|unevaluated\w+)$/;
const SCHEMAS_BY_NAME = /^(?:properties|patternProperties|dependentSchemas|\$defs|definitions)$/;
const SCHEMA_LIST = /^(?:anyOf|oneOf|allOf|prefixItems)$/;
const NUMBER = /^(?:(?:min|max)(?:imum|Length|Items|Properties)|exclusiveM\w+|multipleOf)$/;
const TEXT = /^(?:title|description|format|pattern|\$schema|\$id|\$anchor)$/;
const ROOT_COMBINATORS = ['anyOf', 'oneOf', 'allOf'];

function mapValues(object: JsonObject, change: (value: Json, key: string) => Json | undefined): JsonObject {
  const members = Object.entries(object).map(([key, value = null]) => [key, change(value, key)]);
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}

/** What a local `$ref` points at. No host fetches any other. */
function targetOf(reference: Json | undefined, root: JsonObject): JsonObject | undefined {
  if (typeof reference !== 'string' || !/^#(?:\/|$)/.test(reference)) return undefined;
  const steps = reference
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const target = steps.reduce<Json | undefined>(
    (holder, step) => (Array.isArray(holder) ? holder[Number(step)] : objectOf(holder)[step]),
    root,
  );
  return isObject(target) && target !== Object.prototype ? target : undefined;
}

/** A keyword's value in the form that JSON Schema gives it, or undefined to leave the keyword out. */
function keywordValue(value: Json, key: string, root: JsonObject): Json | undefined {
  const schema = (each: Json): JsonObject => repaired(objectOf(each), root);
  const unlessEmpty = (list: Json[]): Json[] | undefined => (list.length > 0 ? list : undefined);
  if (key === 'const' || key === 'default') return value;
  if (value === null) return undefined;
  if (key === 'items' && listOf(value).length > 0) return { anyOf: listOf(value).map(schema) };
  if (ONE_SCHEMA.test(key)) return typeof value === 'boolean' ? value : schema(value);
  if (SCHEMAS_BY_NAME.test(key)) return mapValues(objectOf(value), schema);
  if (SCHEMA_LIST.test(key)) return unlessEmpty(listOf(value).map(schema));
  if (NUMBER.test(key)) return numberOf(value) === undefined ? undefined : value;
  if (TEXT.test(key)) return typeof value === 'string' ? value : undefined;
  if (key === '$ref') return targetOf(value, root) && value;
  if (key === 'enum') return unlessEmpty(listOf(value));
  if (key === 'required')
    return Array.isArray(value) ? [...new Set(value.filter((name) => typeof name === 'string'))] : undefined;
  if (key !== 'type') return value;
  return Array.isArray(value)
    ? unlessEmpty([...new Set(value.flatMap((type) => TYPES.get(type) ?? []))])
    : TYPES.get(value);
}

/** PHP writes `[]` for an empty object and null for what is absent, and one such definition costs a host every tool. */
function repaired(schema: JsonObject, root: JsonObject): JsonObject {
  const result = mapValues(schema, (value, key) => keywordValue(value, key, root));
  const lacksItems = [result['type']].flat().includes('array') && result['items'] === undefined;
  return lacksItems ? { ...result, items: {} } : result;
}

/** Model APIs refuse a combinator at the root, so its branches' properties are offered side by side. */
function flattened(schema: JsonObject, root: JsonObject, seen = new Set<JsonObject>()): JsonObject {
  if (seen.has(schema)) return {};
  seen.add(schema);
  const branches = (key: string): JsonObject[] =>
    listOf(schema[key]).map((each) => flattened(objectOf(each), root, seen));
  const target = targetOf(schema['$ref'], root);
  const always = [schema, ...branches('allOf'), ...(target ? [flattened(target, root, seen)] : [])];
  const options = [...branches('anyOf'), ...branches('oneOf')];
  if (always.length + options.length === 1) return schema;

  const forms = new Map<string, Map<string, Json>>();
  for (const [name, form = null] of [...always, ...options].flatMap((each) =>
    Object.entries(objectOf(each['properties'])),
  ))
    forms.set(name, (forms.get(name) ?? new Map<string, Json>()).set(stringify(form), form));
  const properties = [...forms].map(([name, each]) => [
    name,
    each.size > 1 ? { anyOf: [...each.values()] } : [...each.values()][0],
  ]);
  const requiredBy = (each: JsonObject): Json[] => listOf(each['required']);
  const inEveryOption = options
    .flatMap(requiredBy)
    .filter((name) => options.every((each) => requiredBy(each).includes(name)));
  return {
    ...without(schema, (key) => key === '$ref' || ROOT_COMBINATORS.includes(key)),
    properties: Object.fromEntries(properties),
    required: [...new Set([...always.flatMap(requiredBy), ...inEveryOption])],
  };
}

/** Only the gate may send the token, and the flag that goes with it. */
function withoutConfirmStep(schema: JsonObject): JsonObject {
  const properties = objectOf(schema['properties']);
  if (!Object.keys(properties).some(isTokenKey)) return schema;
  const isHidden = (key: Json): boolean => typeof key === 'string' && (isTokenKey(key) || isFlagKey(key));
  return {
    ...schema,
    properties: without(properties, isHidden),
    required: schema['required'] && listOf(schema['required']).filter((key) => !isHidden(key)),
  };
}

/** A tool's input schema in a form that hosts accept. */
export function inputSchemaFor(given: Json | undefined, { flat }: { flat: boolean }): JsonObject {
  const whole = repaired(objectOf(given), objectOf(given));
  const schema = { ...withoutConfirmStep(flat ? flattened(whole, whole) : whole), type: 'object' };
  // A `$ref` may have pointed into what has just been taken out.
  return repaired(schema, schema);
}
