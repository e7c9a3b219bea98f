import { spawn, type ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import { reportOf } from '../../common/user-error.ts';
import type { InstanceRecord } from '../store/instance-list.ts';
import type { Platform } from '../platform.ts';
import type { Target } from '../upstream/address.ts';
import { upstreamError, UpstreamError } from '../upstream/upstream-error.ts';
import { objectOf } from '../wire/json.ts';
import { tryParseJson } from '../wire/parse-json.ts';
import { Credentials } from './credentials.ts';

/** Where an instance's address and token come from. */
export interface Access {
  target(record: InstanceRecord): Promise<Target>;
  close(): void;
}

export function keychainAccess(platform: Platform): Access {
  return {
    target: (record) =>
      new Credentials(platform).read(record).catch((error: unknown) => {
        const { code, text } = reportOf(error);
        throw new UpstreamError(code, text, { outcome: 'keychain-locked' });
      }),
    close: () => undefined,
  };
}

/** The simulated instance runs only while it is needed, with a fresh port and token that are never stored. */
export function demoAccess({ installation }: Platform, exited: () => void): Access {
  let running: { child: ChildProcess; target: Promise<Target> } | undefined;
  const start = (): NonNullable<typeof running> => {
    const args = [installation.simulatorScript, '--live', '--no-record'];
    const child = spawn(installation.node.path, args, {
      stdio: ['pipe', 'pipe', 'ignore'],
      windowsHide: true,
    });
    const target = new Promise<Target>((resolve, reject) => {
      let served = false;
      child
        .on('error', () => undefined)
        .once('close', () => {
          reject(upstreamError('demo-failed', (say) => say.demoFailed));
          if (running?.child !== child) return;
          running = undefined;
          // Reconnecting to one that cannot start would start it again at once, for ever.
          if (served) exited();
        });
      createInterface(child.stdout).once('line', (line) => {
        const { url, token } = objectOf(tryParseJson(line));
        if (typeof url !== 'string' || typeof token !== 'string') return void child.kill();
        served = true;
        resolve({ url, token });
      });
    });
    return { child, target };
  };
  return {
    target: () => (running ??= start()).target,
    close(): void {
      running?.child.kill();
      running = undefined;
    },
  };
}
