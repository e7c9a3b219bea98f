import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

export const ENVELOPE = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
  'io.modelcontextprotocol/clientInfo': { name: 'test-client', version: '1' },
};

export const outcomeOf = (reply) =>
  reply.result?._meta?.['trackily-bridge/outcome'] ?? reply.error?.data?.['trackily-bridge/outcome'];
export const textOf = (reply) => reply.result.content.map((block) => block.text).join('\n');

/** A host that speaks JSON-RPC line by line to a spawned launcher, under an empty environment. */
export class RawClient {
  readonly child;
  /** Everything that the launcher wrote, as text and parsed. */
  lines: string[] = [];
  messages = [];
  stderr = '';
  private lastId = -1;
  private waiting = new Map();

  constructor(
    entry: { command: string; args: string[] },
    readonly era: 'legacy' | 'modern' = 'legacy',
  ) {
    this.child = spawn(entry.command, entry.args, { env: {} });
    this.child.stdin.on('error', () => undefined);
    this.child.stderr.on('data', (chunk) => (this.stderr += chunk));
    createInterface(this.child.stdout).on('line', (line) => {
      const message = JSON.parse(line);
      this.lines.push(line);
      this.messages.push(message);
      if (!message.method) this.waiting.get(message.id)?.(message);
    });
  }

  /** Ids start at 0, as Claude Desktop's do. */
  request(method: string, params = {}, id: string | number = ++this.lastId) {
    const sent = this.era === 'modern' ? { ...params, _meta: { ...ENVELOPE, ...params._meta } } : params;
    return Object.assign(this.requestLine(JSON.stringify({ jsonrpc: '2.0', id, method, params: sent }), id), {
      id,
    });
  }

  /** For text that `JSON.stringify` cannot write. */
  requestLine(line: string, id?: string | number) {
    const reply = new Promise((resolve) => this.waiting.set(id, resolve));
    this.child.stdin.write(`${line}\n`);
    return reply;
  }

  notify(method: string, params?) {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', method, params })}\n`);
  }

  async open({ name = 'test-client', version = '2025-11-25' } = {}) {
    if (this.era === 'modern') return this.request('server/discover');
    const reply = await this.request('initialize', {
      protocolVersion: version,
      capabilities: {},
      clientInfo: { name, version: '1' },
    });
    this.notify('notifications/initialized');
    return reply;
  }

  call(name: string, args = {}, beside = {}) {
    return this.request('tools/call', { name, arguments: args, ...beside });
  }

  cancel(requestId: string | number) {
    this.notify('notifications/cancelled', { requestId });
  }

  notifications(method: string) {
    return this.messages.filter((message) => message.method === method);
  }

  async close() {
    if (this.child.exitCode !== null || this.child.signalCode !== null) return;
    this.child.stdin.end();
    await once(this.child, 'exit');
  }
}
