import type { ToolClass } from '../../common/rules.ts';
import type { Tool, ToolList } from '../upstream/catalogue.ts';
import { listOf, objectOf, textOf, without, type Json, type JsonObject } from '../wire/json.ts';
import type { Challenge, ChallengeContext } from '../classify/challenge.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import type { FoundToken } from '../classify/tokens.ts';
import { classOfCall, describesConfirmation } from '../classify/tool-class.ts';
import {
  bareKey,
  hasKey,
  inPlainWords,
  isFlagKey,
  isStateOrFlagKey,
  isTokenKey,
  keyTest,
  propertiesOf,
  TOKEN_NAME,
} from '../classify/vocabulary.ts';

export interface ToolCall {
  name: string;
  arguments: JsonObject;
  /** The request's other params. */
  beside: JsonObject;
}

const isNeverFromAClient = keyTest(
  // Only the person's own answers may continue a call. Tasks are not offered.
  'inputresponses|requeststate|task',
  // A lax server could take these for the call itself: Go's JSON reader finds `name` in `Name`.
  'name|tool|toolname|arguments|args|params|input|meta',
);
const isDryRunKey = keyTest('dryrun');
/** Trackily's documented name, for a token that was announced in words alone. */
const USUAL_TOKEN_KEY = 'confirm_token';

/** Rule 1. The value that is classed, shown, logged and sent: nothing else of the client's request leaves the gate. */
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
  private readonly definition: JsonObject;
  /** The client said no to the flag, or the schema wants an answer. */
  private readonly owesFlag: boolean;

  constructor(
    call: ToolCall,
    private readonly list: ToolList | undefined,
    rulebook: Rulebook,
  ) {
    this.name = call.name;
    this.tool = list?.tools.get(call.name);
    this.definition = this.tool?.definition ?? {};
    this.toolClass = classOfCall(rulebook.classOf(this.tool), call.arguments);
    const isRead = this.toolClass === 'read';
    const fields = isRead ? {} : propertiesOf(this.definition);
    const isBoolean = (key: string): boolean => (objectOf(fields[key])['type'] ?? 'boolean') === 'boolean';
    this.tokenKey = Object.keys(fields).find(isTokenKey);
    this.flagKey = Object.keys(fields).find((key) => isFlagKey(key) && isBoolean(key));
    this.dryRunKey = Object.keys(fields).find(isDryRunKey);

    // An approval turns the flag on, so a dialog must not show it as off.
    const isFlagOff = (key: string): boolean => key === this.flagKey && call.arguments[key] === false;
    this.arguments = without(call.arguments, (key) => isTokenKey(key) || isFlagOff(key));
    const required = listOf(objectOf(this.definition['inputSchema'])['required']);
    this.owesFlag =
      this.flagKey !== undefined && (isFlagOff(this.flagKey) || required.includes(this.flagKey));

    const confirms = (key: string, value: Json | undefined): boolean =>
      isTokenKey(key) || (value !== false && (isFlagKey(key) || (!isRead && isStateOrFlagKey(key))));
    this.mayConfirmItself = hasKey(this.arguments, confirms);

    // The person sees only the arguments, so nothing beside them may confirm, or stand in for them.
    const harmless = (holder: JsonObject): JsonObject =>
      without(holder, (key) => hasKey({ [key.slice(key.lastIndexOf('/') + 1)]: holder[key] }, confirms));
    const { _meta: meta, ...others } = call.beside;
    const unknownParams = isRead ? harmless(without(others, isNeverFromAClient)) : {};
    this.beside = { ...unknownParams, _meta: meta && harmless(objectOf(meta)) };
  }

  get action(): string {
    const { title, annotations } = this.definition;
    return textOf(title) || textOf(objectOf(annotations)['title']) || inPlainWords(this.name);
  }

  get isDryRun(): boolean {
    return this.dryRunKey !== undefined && this.arguments[this.dryRunKey] === true;
  }

  /** The tool takes a confirm flag and no token, and the client has not set the flag. */
  get lacksOnlyFlag(): boolean {
    return this.tokenKey === undefined && this.flagKey !== undefined && this.arguments[this.flagKey] !== true;
  }

  /** The call as it is first sent: with nothing of ours that confirms it. */
  firstParams({ dryRun = false } = {}): JsonObject {
    const flag = this.flagKey &&
      this.owesFlag &&
      !(this.flagKey in this.arguments) && { [this.flagKey]: false };
    return this.params({ ...flag, ...(dryRun && this.dryRunKey && { [this.dryRunKey]: true }) });
  }

  /** Rule 4. The same arguments, the token if there is one, and a confirm flag only if the schema declares one. */
  redemptionParams(token: FoundToken | undefined): JsonObject {
    const flag = this.flagKey ? { [this.flagKey]: true } : {};
    if (!token) return this.params(flag);
    if (this.tokenKey) return this.params({ ...flag, [this.tokenKey]: token.value });
    // Servers that hand out a token's "id" in an error take it back beside the arguments.
    if (token.key.endsWith('Id')) return { ...this.params(flag), [token.key.slice(0, -2)]: token.value };
    const key = [token.key, this.describedToken].find((name) => name !== undefined && /^[\w-]+$/.test(name));
    return this.params({ ...flag, [key ?? USUAL_TOKEN_KEY]: token.value });
  }

  /** What the recogniser must know to read the reply to these params. */
  contextOf(sent: JsonObject, redeeming: Challenge | undefined): ChallengeContext {
    const isRead = this.toolClass === 'read';
    return {
      isRead,
      fields: propertiesOf(this.definition),
      tokenKey: this.tokenKey,
      flagKey:
        this.flagKey !== undefined && objectOf(sent['arguments'])[this.flagKey] !== true
          ? this.flagKey
          : undefined,
      describesToken: !isRead && this.describedToken !== undefined,
      announcesConfirmation:
        !isRead && ((this.tokenKey ?? this.flagKey) !== undefined || describesConfirmation(this.definition)),
      sent,
      redeeming,
      redeemedElsewhere: (key, said) => this.hasCompanion(key, said),
    };
  }

  private params(added: JsonObject): JsonObject {
    return { name: this.name, arguments: { ...this.arguments, ...added }, ...this.beside };
  }

  private get describedToken(): string | undefined {
    return TOKEN_NAME.exec(textOf(this.definition['description']))?.[0];
  }

  /** Whether a token of this name is for another tool, such as `deploy_apply` after `deploy`. */
  private hasCompanion(key: string, said: string): boolean {
    const mentions = new Set(`${said} ${textOf(this.definition['description'])}`.split(/[^\w-]+/));
    return [...(this.list?.tools.values() ?? [])].some(({ name, definition }) => {
      const related =
        name.startsWith(`${this.name}_`) || name.endsWith(`_${this.name}`) || mentions.has(name);
      const takesIt = (): boolean =>
        Object.keys(propertiesOf(definition)).some((declared) => bareKey(declared) === bareKey(key));
      return name !== this.name && related && takesIt();
    });
  }
}
