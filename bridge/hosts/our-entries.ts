import { isDeepStrictEqual } from 'node:util';
import type { HostId, HostState } from '../../common/hosts.ts';
import { objectOf, type Json, type JsonObject } from '../wire/json.ts';
import { clearTextEntries, markOf } from './clear-text.ts';
import { entryPath, type EntryChange, type HostConfig } from './host-config.ts';
import { hostError } from './host-error.ts';
import type { HostRecord } from './host-record.ts';
import { HOSTS } from './known-hosts.ts';
import type { LauncherCopy } from './launcher-copy.ts';

/** Tells our entries from other people's, and works out the changes that each operation needs. Writes nothing. */
export class OurEntries {
  constructor(private readonly launcher: LauncherCopy) {}

  wanted(host: HostId, name: string): JsonObject {
    return { ...HOSTS[host].extra, ...this.launcher.commandFor(name) };
  }

  has(config: HostConfig, name: string): boolean {
    return this.launcher.instanceOf(config.servers.get(name)) === name;
  }

  isTaken(config: HostConfig, name: string): boolean {
    return config.servers.has(name) && !this.has(config, name);
  }

  /** Why our entry cannot go under this name, if it cannot. */
  clash(config: HostConfig, name: string): Error | undefined {
    if (!this.isTaken(config, name)) return undefined;
    const host = HOSTS[config.host].name;
    return clearTextEntries(config).some(({ label }) => label === name)
      ? hostError('host-entry-clear-text', (say) => say.takenByClearText(host, name))
      : hostError('host-entry-taken', (say) => say.taken(host, name, config.path));
  }

  requireFree(config: HostConfig, name: string): void {
    const clash = this.clash(config, name);
    if (clash) throw clash;
  }

  stateOf(config: HostConfig, name: string, made: boolean): HostState['entries'][string] {
    if (!this.has(config, name)) return made ? 'missing' : 'absent';
    const rejected = config.hasBom && HOSTS[config.host].strict;
    return rejected || this.toSet(config, name).length > 0 ? 'outdated' : 'connected';
  }

  /** What the person or the host added to our entry (`env`, `disabled`) is carried over from `base`. */
  toSet(config: HostConfig, name: string, base: string = name): EntryChange[] {
    const old: Json | undefined = this.has(config, base) ? config.servers.get(base) : undefined;
    const value = { ...objectOf(old), ...this.wanted(config.host, name) };
    return isDeepStrictEqual(value, config.servers.get(name))
      ? []
      : [{ path: entryPath(config.host, name), value }];
  }

  /** Includes copies of our entry that the person keeps under other names. */
  toRemove(config: HostConfig, unwanted: (instance: string, name: string) => boolean): EntryChange[] {
    return [...config.servers].flatMap(([name, entry]) => {
      const instance = this.launcher.instanceOf(entry);
      return instance !== undefined && unwanted(instance, name)
        ? [{ path: entryPath(config.host, name) }]
        : [];
    });
  }

  /** Brings a config back to what the record says, leaving alone a name that another server has taken. */
  toRepair(config: HostConfig, { made, removed }: HostRecord): EntryChange[] {
    const instances = removed.flatMap((gone) => ('instance' in gone ? [gone.instance] : []));
    const marks = removed.flatMap((gone) => ('imported' in gone ? [gone.imported] : []));
    const imported = clearTextEntries(config).filter((entry) => marks.includes(markOf(entry)));
    const isFree = (name: string): boolean =>
      !this.isTaken(config, name) || imported.some(({ label }) => label === name);
    return [
      ...imported.map(({ path }) => ({ path })),
      ...this.toRemove(config, (instance, name) => instance === name && instances.includes(name)),
      ...made.filter(isFree).flatMap((name) => this.toSet(config, name)),
    ];
  }
}
