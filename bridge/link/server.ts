import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { chmod, mkdir, mkdtemp, rm, rmdir } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { toolListChoice, type ToolListChoice } from '../../common/host-limits.ts';
import { objectOf, textOf } from '../wire/json.ts';
import { MAX_MESSAGE_BYTES } from '../wire/limits.ts';
import { joined } from '../wire/lines.ts';
import { tryParseJson } from '../wire/parse-json.ts';
import { FRAME, LINK_VERSION, readFrames, writeFrame, type FrameHandler } from './frames.ts';
import { readRunFile, runFilePath } from './run-files.ts';
import { writeRunFile } from './write-run-file.ts';

/** Decides what a caller that has proved itself is served. */
export type ChooseHandler = (
  socket: Socket,
  instance: string | undefined,
  tools: ToolListChoice | undefined,
) => { handle: FrameHandler; instanceId?: string } | { refusal: string };

export interface LinkServer {
  close(options: { deliberate: boolean }): Promise<void>;
}

/** macOS allows 104 bytes. */
const MAX_SOCKET_PATH_BYTES = 100;
const HELLO_TIMEOUT_MS = 10_000;
const CLOSE_TIMEOUT_MS = 1000;
const OTHER_VERSION = 'Trackily Bridge was updated. The AI app must be restarted to use the new version.';

const TEMPORARY_ADDRESS = /\/trackily-link-\w{6}\/link\.sock$/;

function fits(address: string): boolean {
  return Buffer.byteLength(address) <= MAX_SOCKET_PATH_BYTES;
}

async function chooseAddress(runFolder: string): Promise<string> {
  if (process.platform === 'win32') return `\\\\.\\pipe\\trackily-bridge-${randomBytes(16).toString('hex')}`;
  const address = join(runFolder, 'link.sock');
  if (fits(address)) {
    // Left by a killed app. The single-instance lock says that no live one owns it.
    await rm(address, { force: true });
    return address;
  }
  const parent = fits(join(tmpdir(), 'trackily-link-XXXXXX/link.sock')) ? tmpdir() : '/tmp';
  return join(await mkdtemp(join(parent, 'trackily-link-')), 'link.sock');
}

/** Withdraws the address that launchers read, be it ours or a killed app's. */
async function withdrawAddress(profile: string): Promise<void> {
  const address = String(readRunFile(profile, 'link')?.address);
  await rm(runFilePath(profile, 'link'), { force: true });
  if (!TEMPORARY_ADDRESS.test(address)) return;
  await rm(address, { force: true })
    .then(() => rmdir(dirname(address)))
    .catch(() => undefined);
}

function sameKey(given: string, expected: string): boolean {
  const bytes = Buffer.from(given);
  return bytes.length === expected.length && timingSafeEqual(bytes, Buffer.from(expected));
}

export async function serveLink(profile: string, chooseHandler: ChooseHandler): Promise<LinkServer> {
  const runFolder = dirname(runFilePath(profile, 'link'));
  await mkdir(runFolder, { recursive: true, mode: 0o700 });
  await chmod(runFolder, 0o700);
  await withdrawAddress(profile);
  const address = await chooseAddress(runFolder);
  const [clientKey, appKey] = [randomBytes(32).toString('hex'), randomBytes(32).toString('hex')];
  const sockets = new Set<Socket>();

  const greet = (socket: Socket, payload: Buffer[]): FrameHandler | undefined => {
    const hello = objectOf(tryParseJson(joined(payload)));
    if (!sameKey(textOf(hello['key']), clientKey)) return void socket.destroy();
    const instance = typeof hello['instance'] === 'string' ? hello['instance'] : undefined;
    const served =
      hello['version'] === LINK_VERSION
        ? chooseHandler(socket, instance, toolListChoice(hello['tools']))
        : { refusal: OTHER_VERSION };
    const reply = { version: LINK_VERSION, key: appKey, ...served, handle: undefined };
    writeFrame(socket, FRAME.hello, 0, [`${JSON.stringify(reply)}\n`], true);
    if ('refusal' in served) return void socket.end();
    socket.setTimeout(0);
    return served.handle;
  };

  const server = createServer((socket) => {
    let handle: FrameHandler | undefined;
    sockets.add(socket);
    socket.setTimeout(HELLO_TIMEOUT_MS, () => socket.destroy());
    socket.on('error', () => socket.destroy()).once('close', () => sockets.delete(socket));
    readFrames(socket, MAX_MESSAGE_BYTES, (kind, number, payload) => {
      if (handle) handle(kind, number, payload);
      else handle = greet(socket, payload);
    });
  });
  await once(server.listen(address), 'listening');
  // One connection that cannot be accepted must not end the app.
  server.on('error', console.error);
  await writeRunFile(profile, 'link', { address, clientKey, appKey });

  return {
    async close({ deliberate }): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) {
        if (deliberate && socket.writable) writeFrame(socket, FRAME.quit, 0);
        socket.setTimeout(CLOSE_TIMEOUT_MS, () => socket.destroy()).destroySoon();
      }
      await Promise.all([withdrawAddress(profile), closed]);
    },
  };
}
