import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { createInterface } from 'node:readline';
import { version } from '../../../package.json';
import type { LaunchCommand } from '../../hosts/launcher-copy.ts';
import type { Instance } from '../../instance/instance.ts';
import { listOf, objectOf, type JsonObject } from '../../wire/json.ts';
import { tryParseJson } from '../../wire/parse-json.ts';
import { agreedLegacyVersion } from '../../wire/protocol.ts';
import { fault, passed, type Finding } from './findings.ts';

const TIMEOUT_MS = 20_000;

/** Starts an entry as the barest host would, and asks it for its tools. */
export async function spawnCheck({ command, args }: LaunchCommand, instance: Instance): Promise<Finding> {
  const child = spawn(command, args, { env: {}, stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error: NodeJS.ErrnoException) => resolve(String(error.code)));
    child.on('close', (code, signal) => resolve(signal ?? `exit ${code}`));
    setTimeout(resolve, TIMEOUT_MS, 'ETIMEDOUT').unref();
  });
  child.stdin.on('error', () => undefined);
  const lines = createInterface(child.stdout);
  const send = (message: JsonObject): boolean =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const ask = (method: string, params: JsonObject): Promise<JsonObject> =>
    new Promise((resolve) => {
      lines.on('line', (line) => {
        const reply = objectOf(tryParseJson(line));
        if (reply['id'] === method) resolve(objectOf(reply['result']));
      });
      send({ id: method, method, params });
    });

  const converse = async (): Promise<Finding> => {
    const name = `Doctor ${randomBytes(4).toString('hex')}`;
    const protocolVersion = agreedLegacyVersion(undefined);
    await ask('initialize', { protocolVersion, capabilities: {}, clientInfo: { name, version } });
    send({ method: 'notifications/initialized' });
    const { tools } = await ask('tools/list', {});
    // A launcher that cannot find the app gives saved replies, so only the app's own view is proof.
    if (![...instance.sessions].some((session) => session.state()?.app === name))
      return fault('app-not-reached', (say) => say.spawnAlone);
    if (!tools) return fault('no-tools', (say) => say.spawnNoTools);
    return passed((say) => say.spawnWorks(listOf(tools).length));
  };
  const failed = ended.then((cause) => fault('spawn-failed', (say) => say.spawnFailed(command, cause)));
  return Promise.race([converse(), failed]).finally(() => child.kill());
}
