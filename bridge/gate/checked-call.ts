import type { ToolClass } from '../../common/rules.ts';
import type { Tool, ToolList } from '../upstream/catalogue.ts';
import { listOf, objectOf, textOf, without, type Json, type JsonObject } from '../wire/json.ts';
import type { FoundToken } from './challenge.ts';
import type { Rulebook } from './rulebook.ts';
import { classOfCall } from './tool-class.ts';
import {
  bareKey,
  hasKey,
  inPlainWords,
  isFlagKey,
  isTokenKey,
  propertiesOf,
  TOKEN_NAME,
} from './vocabulary.ts';

export interface ToolCall {
  name: string;
  arguments: JsonObject;
  /** The request's other params. */
  beside: JsonObject;
}

/** Only the person's own answers may continue a call. Tasks are not offered. */
const NEVER_FROM_A_CLIENT = ['inputResponses', 'requestState', 'task'];
/** Trackily's documented name, for a token that was announced in words alone. */
const USUAL_TOKEN_KEY = 'confirm_token';

/** The value that is classed, shown, logged and sent: nothing else of the client's request leaves the gate. */
export class CheckedCall {
  readonly name: string;
  readonly arguments: JsonObject;
  readonly tool: Tool | undefined;
  readonly toolClass: ToolClass;
  /** The schema's own names for these, where it has them. */
  readonly tokenKey: string | undefined;
  readonly flagKey: string | undefined;
  readonly dryRunKey: string | undefined;
  /** The arguments hold something that might confirm the call, and might equally be real data. */
  readonly mayConfirmItself: boolean;
  private readonly beside: JsonObject;

  constructor(
    call: ToolCall,
    private readonly list: ToolList | undefined,
    rulebook: Rulebook,
  ) {
    this.name = call.name;
    this.tool = list?.tools.get(call.name);
    this.arguments = without(call.arguments, isTokenKey);
    this.toolClass = classOfCall(rulebook.classOf(this.tool), this.arguments);
    const isRead = this.toolClass === 'read';
    const declared = isRead ? [] : Object.keys(propertiesOf(this.tool?.definition ?? {}));
    this.tokenKey = declared.find(isTokenKey);
    this.flagKey = declared.find((key) => isFlagKey(key));
    this.dryRunKey = declared.find((key) => bareKey(key) === 'dryrun');
    const confirms = (key: string, value: Json | undefined): boolean =>
      isTokenKey(key) || (isFlagKey(key, isRead) && value !== false);
    this.mayConfirmItself = hasKey(this.arguments, confirms);
    // The person sees only the arguments, so nothing beside them may confirm, or stand in for them.
    const unsafe = (holder: JsonObject) => (key: string) =>
      hasKey({ [key.slice(key.lastIndexOf('/') + 1)]: holder[key] }, confirms);
    const { _meta: meta, ...others } = call.beside;
    const kept = without(
      others,
      (key) => NEVER_FROM_A_CLIENT.some((name) => bareKey(name) === bareKey(key)) || unsafe(others)(key),
    );
    this.beside = { ...(isRead && kept), _meta: meta && without(objectOf(meta), unsafe(objectOf(meta))) };
  }

  get action(): string {
    const definition = this.tool?.definition ?? {};
    return (
      textOf(definition['title']) ||
      textOf(objectOf(definition['annotations'])['title']) ||
      inPlainWords(this.name)
    );
  }

  get isDryRun(): boolean {
    return this.dryRunKey !== undefined && this.arguments[this.dryRunKey] === true;
  }

  params(added: JsonObject = {}, beside: JsonObject = {}): JsonObject {
    return { name: this.name, arguments: { ...this.arguments, ...added }, ...this.beside, ...beside };
  }

  /** A two-step tool's flag is hidden from the model, so a schema that requires it gets a no. */
  firstParams(added: JsonObject = {}): JsonObject {
    const { flagKey, tokenKey } = this;
    const required = listOf(objectOf(this.tool?.definition['inputSchema'])['required']);
    const owesFlag =
      tokenKey !== undefined &&
      flagKey !== undefined &&
      required.includes(flagKey) &&
      !(flagKey in this.arguments);
    return this.params(owesFlag ? { [flagKey]: false, ...added } : added);
  }

  /** The same arguments, the token if there is one, and a confirm flag only if the schema declares one. */
  redemptionParams(token: FoundToken | undefined): JsonObject {
    const flag = this.flagKey ? { [this.flagKey]: true } : {};
    if (!token) return this.params(flag);
    if (this.tokenKey) return this.params({ ...flag, [this.tokenKey]: token.value });
    // Servers that hand out a token's "id" in an error take it back beside the arguments.
    if (token.key.endsWith('Id')) return this.params(flag, { [token.key.slice(0, -2)]: token.value });
    const described = new RegExp(TOKEN_NAME, 'i').exec(textOf(this.tool?.definition['description']))?.[0];
    const key = [token.key, described].find((name) => name !== undefined && /^[\w-]+$/.test(name));
    return this.params({ ...flag, [key ?? USUAL_TOKEN_KEY]: token.value });
  }

  /** Whether a token of this name is for a companion tool, such as `deploy_apply` after `deploy`. */
  readonly redeemedElsewhere = (key: string, said: string): boolean => {
    const mentions = `${said} ${textOf(this.tool?.definition['description'])}`.split(/[^\w-]+/);
    return [...(this.list?.tools.values() ?? [])].some(({ name, definition }) => {
      const related =
        name !== this.name &&
        (name.startsWith(`${this.name}_`) || name.endsWith(`_${this.name}`) || mentions.includes(name));
      return (
        related &&
        Object.keys(propertiesOf(definition)).some((declared) => bareKey(declared) === bareKey(key))
      );
    });
  };
}
