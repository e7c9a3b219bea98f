import { proseLines } from '../../common/approval-text.ts';
import { visibleText } from '../../common/plain-text.ts';
import type { Choice, FormField, Question } from '../../common/prompts.ts';
import { isLoopback } from '../upstream/address.ts';
import { isObject, listOf, numberOf, objectOf, textOf, type Json, type JsonObject } from '../wire/json.ts';

const FORMATS = ['email', 'uri', 'date', 'date-time'] as const;
const MAX_FIELDS = 200;

/** Keeps the line breaks of a message, which is prose. */
function prose(value: Json | undefined): string {
  return proseLines(textOf(value))
    .map((line) => line.value)
    .join('\n');
}

/** Undefined unless the schema offers a choice among strings. */
function choicesOf(schema: JsonObject): Choice[] | undefined {
  const titled = listOf(schema['oneOf'] ?? schema['anyOf']).map(objectOf);
  const names = listOf(schema['enumNames']);
  const options =
    titled.length > 0
      ? titled.map((option) => [option['const'], option['title']])
      : listOf(schema['enum']).map((value, index) => [value, names[index]]);
  if (options.length === 0 || options.some(([value]) => typeof value !== 'string')) return undefined;
  return options.map(([value, title]) => ({
    value: textOf(value),
    label: visibleText(textOf(title) || textOf(value)),
  }));
}

function fieldOf(name: string, schema: JsonObject, required: boolean): FormField | undefined {
  const common = {
    name,
    required,
    label: visibleText(textOf(schema['title']) || name),
    description: prose(schema['description']) || undefined,
  };
  const { type, default: initial } = schema;
  const text = typeof initial === 'string' ? initial : undefined;
  const choices = choicesOf(type === 'array' ? objectOf(schema['items']) : schema);
  if (type === 'array') {
    const picked = Array.isArray(initial) ? initial.map(textOf) : undefined;
    const bounds = { minItems: numberOf(schema['minItems']), maxItems: numberOf(schema['maxItems']) };
    return choices && { ...common, ...bounds, kind: 'choices', choices, default: picked };
  }
  if (choices) return { ...common, kind: 'choice', choices, default: text };
  if (type === 'boolean')
    return { ...common, kind: 'boolean', default: typeof initial === 'boolean' ? initial : undefined };
  if (type === 'number' || type === 'integer') {
    const bounds = { minimum: numberOf(schema['minimum']), maximum: numberOf(schema['maximum']) };
    return { ...common, ...bounds, kind: 'number', integer: type === 'integer', default: numberOf(initial) };
  }
  if (type !== 'string') return undefined;
  const bounds = { minLength: numberOf(schema['minLength']), maxLength: numberOf(schema['maxLength']) };
  return {
    ...common,
    ...bounds,
    kind: 'text',
    format: FORMATS.find((format) => format === schema['format']),
    default: text,
  };
}

/** An elicitation's params as a question for the person. A string says why it cannot be asked. */
export function readQuestion(params: JsonObject): Question | string {
  const message = prose(params['message']);
  const mode = params['mode'] ?? 'form';
  if (mode === 'url') {
    const url = URL.parse(textOf(params['url']));
    const safe = url && (url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url)));
    return safe
      ? { kind: 'url', message, url: url.href }
      : 'it links to an address that is neither https nor on this computer';
  }
  if (mode !== 'form') return 'it is neither a form nor a link';
  const schema = objectOf(params['requestedSchema']);
  const properties = Object.entries(objectOf(schema['properties']));
  if (properties.length > MAX_FIELDS) return `it has more than ${MAX_FIELDS} fields`;
  const fields: FormField[] = [];
  for (const [name, property] of properties) {
    const required = listOf(schema['required']).includes(name);
    const field = isObject(property) ? fieldOf(name, property, required) : undefined;
    if (field) fields.push(field);
    else if (required) return `its field ${JSON.stringify(name)} is of a kind that MCP forms do not have`;
  }
  return { kind: 'form', message, fields };
}
