import { ExactNumber, isObject, objectOf, type Json, type JsonObject } from '../wire/json.ts';

/** An argument that a tool's schema wants repeated in an `Mcp-Param-*` header. */
export interface MirroredArgument {
  header: string;
  path: string[];
}

const HTTP_TOKEN = /^[!#$%&'*+.^_`|~\w-]+$/;
const MIRRORED_TYPES = ['string', 'integer', 'boolean'];
/** Their contents are data, where the annotation's name means nothing. */
const DATA_KEYWORDS = new Set(['const', 'default', 'enum', 'examples']);
const SCHEMA_MAPS = new Set(['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions']);

const NAMING_PARAM = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
]);

function headerValue(text: string): string {
  const plain = /^[\x20-\x7e]*$/.test(text) && text.trim() === text && !/^=\?base64\?.*\?=$/i.test(text);
  return plain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

function isMirroredType(type: Json | undefined): boolean {
  const types = (Array.isArray(type) ? type : [type]).filter((each) => each !== 'null');
  return types.length > 0 && types.every((each) => MIRRORED_TYPES.includes(each as string));
}

/** A string is the reason why the annotations are invalid, in which case the tool must not be offered. */
export function mirroredArguments(inputSchema: JsonObject): MirroredArgument[] | string {
  const found: MirroredArgument[] = [];
  let fault: string | undefined;
  /** `path` is undefined once the walk has left the chain of plain `properties`. */
  const visit = (schema: Json | undefined, path: string[] | undefined): void => {
    if (Array.isArray(schema)) return schema.forEach((member) => visit(member, undefined));
    if (!isObject(schema)) return;
    const header = schema['x-mcp-header'];
    if (header !== undefined) {
      if (typeof header !== 'string' || !HTTP_TOKEN.test(header)) fault = 'a header name is not valid';
      else if (!path?.length) fault = `${header} is not on a plain property`;
      else if (!isMirroredType(schema['type'])) fault = `${header} is not on a string, integer or boolean`;
      else if (found.some((other) => other.header.toLowerCase() === header.toLowerCase()))
        fault = `${header} is used twice`;
      else found.push({ header, path });
    }
    for (const [keyword, value] of Object.entries(schema)) {
      if (SCHEMA_MAPS.has(keyword)) {
        for (const [name, member] of Object.entries(objectOf(value))) {
          visit(member, keyword === 'properties' && path ? [...path, name] : undefined);
        }
      } else if (!DATA_KEYWORDS.has(keyword)) visit(value, undefined);
    }
  };
  visit(inputSchema, []);
  return fault ?? found;
}

/** The headers through which a 2026-07-28 server's gateway routes a request without reading its body. */
export function mirroredHeaders(
  method: string,
  params: JsonObject,
  mirrored: MirroredArgument[] = [],
): Record<string, string> {
  const headers: Record<string, string> = { 'mcp-method': headerValue(method) };
  const name = params[NAMING_PARAM.get(method) ?? ''];
  if (NAMING_PARAM.has(method) && typeof name === 'string') headers['mcp-name'] = headerValue(name);
  for (const { header, path } of mirrored) {
    const value = path.reduce<Json | undefined>((holder, key) => objectOf(holder)[key], params['arguments']);
    if (value instanceof ExactNumber) {
      headers[`mcp-param-${header}`] = Number.isSafeInteger(Number(value.text))
        ? String(Number(value.text))
        : value.text;
    } else if (['string', 'number', 'boolean'].includes(typeof value)) {
      headers[`mcp-param-${header}`] = headerValue(String(value));
    }
  }
  return headers;
}
