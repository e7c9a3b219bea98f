import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Refusal } from './data.ts';
import type { Arguments } from './tools/tool.ts';

export interface ToolCall {
  tool: string;
  arguments: Arguments;
}

/** Tier-2 tokens: random, bound to one call, good once and for a limited time. */
export class Confirmations {
  readonly lifeSeconds: number;
  readonly issued: string[] = [];
  readonly #open = new Map<unknown, { call: ToolCall; expiresAt: number }>();

  constructor(lifeSeconds: number) {
    this.lifeSeconds = lifeSeconds;
  }

  issue(call: ToolCall): string {
    const token = `cfm_${randomBytes(18).toString('hex')}`;
    this.#open.set(token, { call, expiresAt: Date.now() + this.lifeSeconds * 1000 });
    this.issued.push(token);
    return token;
  }

  redeem(token: unknown, call: ToolCall): void {
    const open = this.#open.get(token);
    if (!open) throw new Refusal('This confirmation is unknown or was already used.');
    if (Date.now() >= open.expiresAt) throw new Refusal('This confirmation has expired.');
    if (!isDeepStrictEqual(open.call, call))
      throw new Refusal('This confirmation was issued for another call.');
    this.#open.delete(token);
  }
}
