import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { toolListChoice, type ToolListChoice } from '../../common/host-limits.ts';
import type { HostState } from '../../common/hosts.ts';
import { isSameFolder } from '../store/profile.ts';
import { listOf, objectOf, textOf, type Json, type JsonObject } from '../wire/json.ts';
import { clearTextEntries, markOf, shownAddress } from './clear-text.ts';
import { entryPath, type EntryChange, type HostConfig } from './host-config.ts';
import { hostError } from './host-error.ts';
import type { HostRecord, OurEntry } from './host-record.ts';
import { HOSTS } from './known-hosts.ts';
import { commandFor, type LauncherPaths } from './launcher-copy.ts';

export function toolListIn(args: Json[]): ToolListChoice | undefined {
  return toolListChoice(args.find((_, at) => args[at - 1] === '--tools'));
}

/** Tells our entries from other people's, and works out the changes that each operation needs. Writes nothing. */
export class OurEntries {
  constructor(private readonly launcher: LauncherPaths) {}

  wanted(config: HostConfig, entry: OurEntry, base: OurEntry = entry): JsonObject {
    const tools = entry.tools ?? this.toolListOf(config, base);
    return { ...HOSTS[config.host].extra, ...commandFor(this.launcher, entry.handle, tools) };
  }

  toolListOf(config: HostConfig, entry: OurEntry): ToolListChoice {
    const args = this.has(config, entry) ? listOf(objectOf(config.servers.get(entry.entryName))['args']) : [];
    return toolListIn(args) ?? 'auto';
  }

  has(config: HostConfig, { entryName, handle }: OurEntry): boolean {
    return this.handleOf(config.servers.get(entryName)) === handle;
  }

  /** Why our entry cannot go under this name, if it cannot. One of ours for an earlier instance is no obstacle. */
  clash(config: HostConfig, name: string): Error | undefined {
    if (!config.servers.has(name) || this.handleOf(config.servers.get(name)) !== undefined) return undefined;
    const host = HOSTS[config.host].name;
    const old = clearTextEntries(config).find(({ label }) => label === name);
    return old
      ? hostError('host-entry-clear-text', (say) => say.takenByClearText(host, name, shownAddress(old)))
      : hostError('host-entry-taken', (say) => say.taken(host, name, config.path));
  }

  requireFree(config: HostConfig, name: string): void {
    const clash = this.clash(config, name);
    if (clash) throw clash;
  }

  stateOf(config: HostConfig, entry: OurEntry, made: boolean): HostState['entries'][string] {
    if (!this.has(config, entry)) return made ? 'missing' : 'absent';
    const rejected = config.hasBom && HOSTS[config.host].strict;
    return rejected || this.toSet(config, entry).length > 0 ? 'outdated' : 'connected';
  }

  /** What the person or the host added to our entry (`env`, `disabled`) is carried over from `base`. */
  toSet(config: HostConfig, entry: OurEntry, base: OurEntry = entry): EntryChange[] {
    const old: Json | undefined = this.has(config, base) ? config.servers.get(base.entryName) : undefined;
    const value = { ...objectOf(old), ...this.wanted(config, entry, base) };
    return isDeepStrictEqual(value, config.servers.get(entry.entryName))
      ? []
      : [{ path: entryPath(config.host, entry.entryName), value }];
  }

  toUnset(config: HostConfig, entry: OurEntry): EntryChange[] {
    return this.has(config, entry) ? [{ path: entryPath(config.host, entry.entryName) }] : [];
  }

  /** One instance's entries, or with no handle all of ours, under whatever names the person keeps them. */
  toRemove(config: HostConfig, handle: string | undefined): EntryChange[] {
    return [...config.servers].flatMap(([name, entry]) => {
      const found = this.handleOf(entry);
      return found !== undefined && found === (handle ?? found)
        ? [{ path: entryPath(config.host, name) }]
        : [];
    });
  }

  /** Brings a config back to what the record says, leaving alone a name that another server has taken. */
  toRepair(config: HostConfig, { made, removed, imported }: HostRecord): EntryChange[] {
    const back = (imported.length > 0 ? clearTextEntries(config) : []).filter((entry) =>
      imported.includes(markOf(entry)),
    );
    const isFree = ({ entryName }: OurEntry): boolean =>
      !this.clash(config, entryName) || back.some(({ label }) => label === entryName);
    return [
      ...back.map(({ path }) => ({ path })),
      ...removed.flatMap((entry) => this.toUnset(config, entry)),
      ...made.filter(isFree).flatMap((entry) => this.toSet(config, entry)),
    ];
  }

  /** The handle that an entry launches, if it is ours. One for a profile that is gone is ours, since moved. */
  private handleOf(entry: Json | undefined): string | undefined {
    const [script = '', profileFlag, profile = '', instanceFlag, handle] = listOf(
      objectOf(entry)['args'],
    ).map(textOf);
    const isLauncher =
      /[\\/]launcher\.cjs$/.test(script) && profileFlag === '--profile' && instanceFlag === '--instance';
    return isLauncher && (isSameFolder(profile, this.launcher.profile) || !existsSync(profile))
      ? handle
      : undefined;
  }
}
