import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Pool } from 'undici';
import { splitLines } from '../../bridge/wire/lines.ts';

export interface Command {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

/** A reply, and when its last byte arrived: parsing it costs every contender the same and is left out. */
export interface Timed {
  reply;
  at: number;
}

export interface BenchClient {
  request(method: string, params?): Promise<Timed>;
  close(): Promise<void>;
}

/** A host, kept as light as can be so that it is not what gets measured. */
export class StdioClient implements BenchClient {
  readonly child;
  private lastId = 0;
  private readonly waiting = new Map<number, (timed: Timed) => void>();

  constructor({ command, args, env = {} }: Command) {
    this.child = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
    const line = (pieces: Buffer[]) => {
      const at = performance.now();
      const reply = JSON.parse(Buffer.concat(pieces).toString());
      this.waiting.get(reply.id)?.({ reply, at });
      this.waiting.delete(reply.id);
    };
    this.child.stdout.on('data', splitLines(Infinity, { line, overlong() {} }));
  }

  request(method: string, params = {}) {
    const id = ++this.lastId;
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    return new Promise<Timed>((resolve) => this.waiting.set(id, resolve));
  }

  /** What a host does at start. Resolves with the tool list. */
  async open(leastTools = 181) {
    const clientInfo = { name: 'bench', version: '1' };
    await this.request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
    this.child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
    const listed = await this.request('tools/list');
    if (!(listed.reply.result?.tools.length >= leastTools))
      throw new Error(`No tool list: ${JSON.stringify(listed.reply).slice(0, 300)}`);
    return listed;
  }

  async close() {
    this.child.stdin.end();
    const force = setTimeout(() => this.child.kill('SIGKILL'), 2000);
    if (this.child.exitCode === null) await once(this.child, 'exit');
    clearTimeout(force);
  }
}

const ENVELOPE = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};

/** The floor: the same requests with no bridge. */
export class DirectClient implements BenchClient {
  private readonly pool: Pool;
  private lastId = 0;

  constructor(private readonly server: { url: string; token: string; era: string }) {
    this.pool = new Pool(new URL(server.url).origin);
  }

  async request(method: string, params = {}) {
    const modern = this.server.era !== 'legacy';
    const headers = {
      authorization: `Bearer ${this.server.token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': modern ? '2026-07-28' : '2025-06-18',
      ...(modern && { 'mcp-method': method, 'mcp-name': params.name }),
    };
    const body = JSON.stringify({
      jsonrpc: '2.0',
      id: ++this.lastId,
      method,
      params: modern ? { ...params, _meta: ENVELOPE } : params,
    });
    const response = await this.pool.request({ path: '/mcp', method: 'POST', headers, body });
    const bytes = await response.body.arrayBuffer();
    const at = performance.now();
    const text = Buffer.from(bytes).toString();
    return { reply: JSON.parse(text.slice(text.indexOf('{'))), at };
  }

  close() {
    return this.pool.close();
  }
}

/** Milliseconds for one call. A failed call stops the benchmark, since a quick error would look like speed. */
export async function timeCall(client: BenchClient, name: string, args) {
  const start = performance.now();
  const { reply, at } = await client.request('tools/call', { name, arguments: args });
  if (!reply.result?.content || reply.result.isError)
    throw new Error(`${name} failed: ${JSON.stringify(reply).slice(0, 300)}`);
  return at - start;
}
