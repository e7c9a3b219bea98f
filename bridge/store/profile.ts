import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export function profileFolder(environment: NodeJS.ProcessEnv = process.env): string {
  return resolve(environment['TRACKILY_BRIDGE_HOME'] || join(homedir(), '.trackily-bridge'));
}

export const DEFAULT_INSTANCE_NAME = 'trackily';

export function instanceFolder(profile: string, instanceId: string): string {
  return join(profile, 'instances', instanceId);
}

/** Symbolic links give one folder several paths. */
export function isSameFolder(one: string, other: string): boolean {
  try {
    return one === other || realpathSync(one) === realpathSync(other);
  } catch {
    return false;
  }
}
