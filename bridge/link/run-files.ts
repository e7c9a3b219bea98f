import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SavedReplies } from '../wire/saved-replies.ts';

/** What the app leaves in `run/` for launchers. All of it is written again at each start, so none needs keeping. */
export interface RunFiles {
  /** The keys are new at each start: whoever takes a dead app's address learns nothing that the next accepts. */
  link: { address: string; clientKey: string; appKey: string };
  start: { command: string; args: string[]; env: Record<string, string> };
  /** The names that each instance has now. */
  names: { instances: { names: string[]; handle: string }[] };
  /** By an instance's handle. */
  [replies: `replies-${string}`]: SavedReplies;
}

export const RUN_FILE_VERSION = 1;

/** They tie a program to the person's desktop, and hosts start launchers without them. */
export const DESKTOP_VARIABLES = [
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'DBUS_SESSION_BUS_ADDRESS',
  'XDG_RUNTIME_DIR',
];

export function pickVariables(names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}

export function runFilePath(profile: string, name: keyof RunFiles): string {
  return join(profile, 'run', `${encodeURIComponent(name)}.json`);
}

export function readRunFile<Name extends keyof RunFiles>(
  profile: string,
  name: Name,
): RunFiles[Name] | undefined {
  try {
    const content = JSON.parse(readFileSync(runFilePath(profile, name), 'utf8')) as RunFiles[Name] & {
      version: unknown;
    };
    return content.version === RUN_FILE_VERSION ? content : undefined;
  } catch {
    return undefined;
  }
}

/** The handle of the instance that has this name now. Any other name is left for the app to settle. */
export function handleNamed(profile: string, wanted: string): string {
  const isWanted = (name: string): boolean => name.toLowerCase() === wanted.normalize().toLowerCase();
  return readRunFile(profile, 'names')?.instances.find(({ names }) => names.some(isWanted))?.handle ?? wanted;
}
