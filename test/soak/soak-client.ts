import { execFileSync, spawn } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { ENVELOPE } from '../support/raw-client.ts';

const HANG_MS = 60_000;

/** A host that keeps nothing of a request once it is settled, and reports any reply that it is not owed. */
export class SoakClient {
  readonly child;
  private lastId = -1;
  private readonly owed = new Map<number, (reply) => void>();
  /** A reply may already be on its way when its request is cancelled. */
  private readonly cancelled = new Set<number>();

  constructor(
    entry: { command: string; args: string[] },
    private readonly era: 'legacy' | 'modern',
    private readonly complain: (complaint: string) => void,
  ) {
    this.child = spawn(entry.command, entry.args, { env: {} });
    onTestFinished(() => void this.child.kill('SIGKILL'));
    this.child.stdin.on('error', () => undefined);
    this.child.stderr.on('data', (chunk) => complain(`a launcher wrote ${chunk}`));
    this.child.on('exit', () => this.child.killed || complain('a launcher ended by itself'));
    let unfinished = '';
    this.child.stdout.setEncoding('utf8').on('data', (text) => {
      const lines = (unfinished + text).split('\n');
      unfinished = lines.pop();
      for (const line of lines) this.receive(JSON.parse(line));
    });
    if (era === 'legacy') void this.request('initialize', { protocolVersion: '2025-11-25' });
  }

  /** Resolves with the reply, or with nothing if the request was cancelled or this host was killed. */
  request(method: string, params: object, cancelAfterMs?: number) {
    const id = ++this.lastId;
    this.write({ id, method, params: this.era === 'modern' ? { ...params, _meta: ENVELOPE } : params });
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        if (cancelAfterMs === undefined) this.complain(`no reply to ${JSON.stringify(params)}`);
        this.write({ method: 'notifications/cancelled', params: { requestId: id } });
        this.cancelled.add(id);
        this.owed.get(id)(undefined);
      }, cancelAfterMs ?? HANG_MS);
      this.owed.set(id, (reply) => {
        clearTimeout(timer);
        this.owed.delete(id);
        resolve(reply);
      });
    });
  }

  kill() {
    this.child.kill('SIGKILL');
    for (const settle of this.owed.values()) settle(undefined);
  }

  /** Resident bytes. Windows has no `ps`, and there the heap cap is the only check. */
  memory() {
    if (process.platform === 'win32') return 0;
    return 1024 * Number(execFileSync('ps', ['-o', 'rss=', '-p', String(this.child.pid)]));
  }

  private receive(message) {
    if (message.method || this.child.killed || this.cancelled.delete(message.id)) return;
    const settle = this.owed.get(message.id);
    if (settle) settle(message);
    else this.complain(`a reply that was not owed: ${JSON.stringify(message).slice(0, 200)}`);
  }

  private write(message: object) {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }
}
