import {
  type CallToolResult,
  type InputRequest,
  type ListToolsResult,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { Confirmations, type ToolCall } from './confirmations.ts';
import { type Data, Refusal, seedData } from './data.ts';
import { catalogue, type CatalogueEntry, type Era } from './tools/catalogue.ts';
import { type Arguments, type Call, JsonText, textResult } from './tools/tool.ts';

export type Scopes = ReadonlySet<string>;

export const identity = { name: 'Trackily Autopilot', version: '1.0.0' };

export function invalidParams(message: string): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}

function resultOf(value: object): CallToolResult {
  return value instanceof JsonText ? value.result : textResult(JSON.stringify(value));
}

/** The data and the tools that act on it, whichever era serves them. */
export class Instance {
  readonly data: Data = seedData();
  readonly confirmations: Confirmations;
  readonly executions: ToolCall[] = [];
  readonly cancellations: ToolCall[] = [];
  onChange?: () => void;
  readonly #record: boolean;
  readonly #disabled = new Set<string>();
  readonly #lists: Record<Era, Map<Scopes, ListToolsResult>> = { legacy: new Map(), modern: new Map() };

  constructor(tokenLifeSeconds: number, record: boolean) {
    this.confirmations = new Confirmations(tokenLifeSeconds);
    this.#record = record;
  }

  setToolEnabled(name: string, enabled: boolean): void {
    if (!catalogue.has(name)) throw new Error(`The simulator has no tool named ${name}.`);
    this.#disabled[enabled ? 'delete' : 'add'](name);
    for (const lists of Object.values(this.#lists)) lists.clear();
  }

  /** The same object until the list changes, so that its bytes can be kept. */
  listTools(era: Era, scopes: Scopes): ListToolsResult {
    const list = this.#lists[era].get(scopes) ?? {
      tools: [...catalogue.values()]
        .filter(({ tool }) => scopes.has(tool.scope) && !this.#disabled.has(tool.name))
        .map(({ listed }) => listed[era]),
    };
    this.#lists[era].set(scopes, list);
    return list;
  }

  /** `asking` is given by an era that can put a tool's question to the operator, on a first round. */
  async callTool<Asked = never>(
    scopes: Scopes,
    params: { name?: unknown; arguments?: Arguments },
    call: Call = {},
    asking?: { origin: string; ask(question: InputRequest): Promise<Asked> },
  ): Promise<CallToolResult | Asked> {
    const { tool, changes, schema } = this.#entry(params.name);
    const { confirm_token: token, ...given } = params.arguments ?? {};
    const asked: ToolCall = { tool: tool.name, arguments: given };
    try {
      if (!scopes.has(tool.scope)) throw new Refusal(`This API key lacks the ${tool.scope} scope.`);
      const { data: input, error } = schema.safeParse(given);
      if (error) throw new Refusal(`Invalid arguments: ${z.prettifyError(error)}`);
      if (tool.question && asking) return await asking.ask(tool.question(this.data, input, asking.origin));
      if (tool.preview && token === undefined) {
        return resultOf({
          requires_confirmation: true,
          preview: tool.preview(this.data, input),
          confirm_token: this.confirmations.issue(asked),
          expires_in_seconds: this.confirmations.lifeSeconds,
        });
      }
      if (tool.preview) this.confirmations.redeem(token, asked);
      const result = resultOf(await tool.run(this.data, input, call));
      if (changes && this.#record) this.executions.push(asked);
      if (changes) this.onChange?.();
      return result;
    } catch (error) {
      if (error instanceof Refusal) return textResult(JSON.stringify({ error: error.message }), true);
      if (call.signal?.aborted && this.#record) this.cancellations.push(asked);
      throw error;
    }
  }

  #entry(name: unknown): CatalogueEntry {
    if (typeof name !== 'string' || !name) throw invalidParams('Missing tool name');
    const entry = catalogue.get(name);
    if (!entry || this.#disabled.has(name)) throw invalidParams(`Unknown tool: ${name}`);
    return entry;
  }
}
