import type { Tool, ToolList } from '../upstream/catalogue.ts';
import { objectOf, textOf, type JsonObject } from '../wire/json.ts';
import { describesConfirmation } from './tool-class.ts';
import { bareKey, isFlagKey, isTokenKey, keyTest, propertiesOf, TOKEN_NAME } from './vocabulary.ts';

/** What a tool's definition says of its confirm step. Keys are the schema's own. */
export interface ConfirmStep {
  tokenKey?: string;
  flagKey?: string;
  dryRunKey?: string;
  /** The token's name, where only the description gives it. */
  describedKey?: string;
  /** The schema or the description tells of a token. */
  announcesToken: boolean;
  /** The description tells of a confirm step, which may be a token even beside a flag. */
  isDescribed?: boolean;
}

const isDryRunKey = keyTest('dryrun');

export function confirmStepOf(definition: JsonObject): ConfirmStep {
  const fields = propertiesOf(definition);
  const keys = Object.keys(fields);
  const tokenKey = keys.find(isTokenKey);
  const flagKey = keys.find(
    (key) => isFlagKey(key) && (objectOf(fields[key])['type'] ?? 'boolean') === 'boolean',
  );
  const describedKey = TOKEN_NAME.exec(textOf(definition['description']))?.[0];
  const isDescribed = describesConfirmation(definition);
  const namesToken = tokenKey !== undefined || describedKey !== undefined;
  return {
    tokenKey,
    flagKey,
    dryRunKey: keys.find(isDryRunKey),
    describedKey,
    // Beside a flag, "Tier 2" alone may mean that flag.
    announcesToken: namesToken || (flagKey === undefined && isDescribed),
    isDescribed,
  };
}

/** Whether a token of this name is for another tool, such as `deploy_apply` after `deploy`. */
export function isForAnotherTool(tool: Tool, list: ToolList, key: string, said: string): boolean {
  const mentions = new Set(`${said} ${textOf(tool.definition['description'])}`.split(/[^\w-]+/));
  return [...list.tools.values()].some(({ name, definition }) => {
    const isRelated =
      name.startsWith(`${tool.name}_`) || name.endsWith(`_${tool.name}`) || mentions.has(name);
    const takesIt = (): boolean =>
      Object.keys(propertiesOf(definition)).some((declared) => bareKey(declared) === bareKey(key));
    return name !== tool.name && isRelated && takesIt();
  });
}
