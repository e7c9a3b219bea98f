import type { Socket } from 'node:net';
import { Client } from 'undici';
import type { Connector } from './connector.ts';

/** What a request can do. Only a read may be sent twice, so only a read can afford a connection that has died unseen. */
export type Effect = 'read' | 'preview' | 'change';

/** How long a connection may have been idle. A preview's limit is below nginx's 75 seconds. */
const MAX_IDLE_MS: Record<Effect, number> = { read: 10 * 60_000, preview: 60_000, change: 500 };

export interface PooledConnection {
  readonly client: Client;
  socket?: Socket;
  /** By the wall clock, which counts the computer's sleep. */
  idleSince: number;
}

type Use = (connection: PooledConnection) => void;

function suits(connection: PooledConnection | undefined, effect: Effect): boolean {
  return connection !== undefined && Date.now() - connection.idleSince <= MAX_IDLE_MS[effect];
}

/** The connections to one instance. Unlike undici's pool, it chooses by age, and can open one before it is needed. */
export class ConnectionPool {
  /** The most recently used comes last. */
  private readonly idle: PooledConnection[] = [];
  private readonly opening = new Set<PooledConnection>();
  /** Requests that take the next connection to open or to be released. Never more than are opening. */
  private readonly waiting: Use[] = [];
  private readonly busy = new Set<PooledConnection>();
  /** Busy ones that must not be used again. */
  private readonly retired = new WeakSet<PooledConnection>();
  private destroyed = false;
  /** Plain HTTP reaches only nearby servers, where a new connection costs next to nothing. */
  private readonly isSecure: boolean;

  constructor(
    private readonly origin: string,
    private readonly connector: Connector,
  ) {
    this.isSecure = origin.startsWith('https:');
  }

  /** A connection has been idle too long to carry a change. A ping takes one round trip, and a new one takes two. */
  get isWorthProving(): boolean {
    return this.isSecure && this.idle.length > 0 && !suits(this.idle.at(-1), 'change');
  }

  take(effect: Effect, use: Use): void {
    // A read leaves the most recent to a change, which may be able to use no other.
    const position = Math.max(0, this.idle.length - (effect === 'read' ? 2 : 1));
    const [kept] = suits(this.idle[position], effect) ? this.idle.splice(position, 1) : [];
    if (!kept && this.waiting.length < this.opening.size) this.waiting.push(use);
    else this.lend(kept ?? this.create(), use);
  }

  release(connection: PooledConnection): void {
    if (!this.busy.delete(connection)) return;
    if (connection.socket?.destroyed === false && !this.retired.has(connection)) this.keep(connection);
    else connection.client.close(() => undefined);
  }

  /** Opens as many as it takes for `count` requests to leave together. A failure is left for a request to meet. */
  openAhead(count: number): void {
    if (!this.isSecure || this.destroyed) return;
    while (this.opening.size < count && !suits(this.idle.at(this.opening.size - count), 'preview')) {
      const connection = this.create();
      this.opening.add(connection);
      this.open(connection).then(
        (socket) => {
          socket.on('error', () => socket.destroy()).setTimeout(MAX_IDLE_MS.read, () => socket.destroy());
          if (this.opening.delete(connection)) this.keep(connection);
          else socket.destroy();
        },
        () => this.giveUpOpening([connection]),
      );
    }
  }

  /** Later requests take new connections; those under way finish. */
  dropIdle(): void {
    for (const connection of this.busy) this.retired.add(connection);
    this.giveUpOpening([...this.opening]);
    for (const { socket } of this.idle.splice(0)) socket?.destroy();
  }

  async destroy(): Promise<void> {
    this.destroyed = true;
    this.dropIdle();
    const clients = [...this.busy].map(({ client }) => client);
    this.busy.clear();
    await Promise.all(clients.map((client) => client.destroy()));
  }

  private lend(connection: PooledConnection, use: Use): void {
    this.busy.add(connection);
    use(connection);
  }

  private keep(connection: PooledConnection): void {
    const use = this.waiting.shift();
    if (use) return this.lend(connection, use);
    connection.idleSince = Date.now();
    this.idle.push(connection);
  }

  private giveUpOpening(connections: PooledConnection[]): void {
    for (const connection of connections) this.opening.delete(connection);
    for (const use of this.waiting.splice(this.opening.size)) this.lend(this.create(), use);
  }

  private create(): PooledConnection {
    const client = new Client(this.origin, {
      connect: (_options, connected) =>
        void this.socketFor(connection).then(
          (socket) => connected(null, socket),
          (error: Error) => connected(error, null),
        ),
      keepAliveTimeout: MAX_IDLE_MS.read,
      keepAliveMaxTimeout: MAX_IDLE_MS.read,
    });
    const connection: PooledConnection = { client, idleSince: 0 };
    if (this.destroyed) void client.destroy();
    return connection;
  }

  private async socketFor(connection: PooledConnection): Promise<Socket> {
    const { socket } = connection;
    // It may have been opened ahead. A server that tires of waiting may say so before it closes.
    if (socket?.readable && socket.readableLength === 0) return socket.setTimeout(0);
    socket?.destroy();
    return this.open(connection);
  }

  private async open(connection: PooledConnection): Promise<Socket> {
    const socket = (connection.socket = await this.connector.connect());
    return socket.once('close', () => {
      const position = this.idle.indexOf(connection);
      if (position >= 0 && connection.socket === socket) this.idle.splice(position, 1);
    });
  }
}
