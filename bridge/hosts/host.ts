import { existsSync } from 'node:fs';
import type { HostEditPreview, HostId, HostState } from '../../common/hosts.ts';
import { reportOf } from '../../common/user-error.ts';
import { objectOf, without, type Json } from '../wire/json.ts';
import type { Backups } from './backups.ts';
import { clearTextEntries, clearTextEntry, markOf, withoutTokens } from './clear-text.ts';
import { editConfig, type ConfigEdit } from './edit-config.ts';
import {
  editedText,
  entryPath,
  readConfig,
  revisionOf,
  type EntryChange,
  type HostConfig,
} from './host-config.ts';
import { hostError } from './host-error.ts';
import type { HostRecord, HostRecords } from './host-record.ts';
import { HOSTS, locate, type HostLocation, type System } from './known-hosts.ts';
import type { OurEntries } from './our-entries.ts';
import { undoneText, undoOf } from './undo.ts';

export interface ConnectOptions {
  /** From the preview that the person saw. */
  revision?: string | undefined;
  /** A clear-text entry to remove in the same edit, once its token is in the keychain. */
  replacing?: string | undefined;
}

/** One host's config and our record of it. Each edit resolves with whether the file changed. */
export class Host {
  constructor(
    readonly id: HostId,
    private readonly system: System,
    private readonly entries: OurEntries,
    private readonly records: HostRecords,
    private readonly backups: Backups,
  ) {}

  get location(): HostLocation {
    return locate(this.id, this.system);
  }

  get record(): HostRecord {
    return this.records.of(this.id);
  }

  read(): HostConfig {
    return readConfig(this.id, this.location.path);
  }

  state(names: readonly string[]): HostState {
    const { path: configPath, detected } = this.location;
    const { made, undo } = this.record;
    const known = {
      id: this.id,
      name: HOSTS[this.id].name,
      detected,
      configPath,
      canUndo: undo !== undefined,
    };
    const each = (stateOf: (name: string) => HostState['entries'][string]): HostState['entries'] =>
      Object.fromEntries(names.map((name) => [name, stateOf(name)]));
    try {
      const config = this.read();
      const clash = made.map((name) => this.entries.clash(config, name)).find(Boolean);
      return {
        ...known,
        ...(clash && { problem: reportOf(clash).text }),
        entries: each((name) => this.entries.stateOf(config, name, made.includes(name))),
        clearTextEntries: clearTextEntries(config).map(({ label, address, token }) => ({
          entryName: label,
          url: withoutTokens(address, [token]),
        })),
      };
    } catch (error) {
      const entries = each((name) => (made.includes(name) ? 'missing' : 'absent'));
      return { ...known, problem: reportOf(error).text, entries, clearTextEntries: [] };
    }
  }

  preview(name: string): HostEditPreview {
    const config = this.read();
    this.entries.requireFree(config, name);
    const wanted = this.entries.wanted(this.id, name);
    const print = (entry: Json): string => `${JSON.stringify(name)}: ${JSON.stringify(entry, null, 2)}`;
    // What the person added to our entry is left as it is, and may be secret.
    const old = without(objectOf(config.servers.get(name)), (key) => !(key in wanted));
    return {
      configPath: config.path,
      before: config.servers.has(name) ? print(old) : '',
      after: print(wanted),
      revision: revisionOf(config),
    };
  }

  async connect(name: string, { revision, replacing }: ConnectOptions): Promise<boolean> {
    const edit = await this.edit((config) => {
      if (revision !== undefined && revision !== revisionOf(config)) {
        throw hostError('host-config-changed', (say) => say.changedSincePreview(config.path));
      }
      if (replacing !== name) this.entries.requireFree(config, name);
      const replaced = replacing === undefined ? [] : [{ path: clearTextEntry(config, replacing).path }];
      return editedText(config, [...replaced, ...this.entries.toSet(config, name)]);
    });
    if (replacing === undefined) return this.remember(edit, name, true);

    // An import has no undo: that would take writing the token to a file.
    const imported = clearTextEntry(edit.before, replacing);
    await this.records.want(this.id, name, true, { undo: undefined });
    await this.records.update(this.id, { removed: [...this.record.removed, { imported: markOf(imported) }] });
    await this.records.erase(imported.token);
    await this.backups.erase(imported.token);
    return edit.changed;
  }

  async disconnect(name: string): Promise<boolean> {
    const edit = await this.change((config) =>
      this.entries.has(config, name) ? [{ path: entryPath(this.id, name) }] : [],
    );
    return this.remember(edit, name, false);
  }

  async undo(): Promise<boolean> {
    const { undo } = this.record;
    if (!undo) throw hostError('nothing-to-undo', (say) => say.nothingToUndo(HOSTS[this.id].name));
    const { changed } = await this.edit((config) => {
      this.entries.requireFree(config, undo.name);
      return undoneText(config, undo);
    });
    const wanted = undo.entry !== undefined;
    await this.records.want(this.id, undo.name, wanted, { undo: undefined });
    return changed;
  }

  /** Whether the config holds our entry for an instance, or should. */
  isConnected(name: string): boolean {
    return this.state([name]).entries[name] !== 'absent';
  }

  async rename(old: string, name: string): Promise<boolean> {
    const { changed } = await this.change((config) => {
      this.entries.requireFree(config, name);
      const removal = this.entries.has(config, old) ? [{ path: entryPath(this.id, old) }] : [];
      return [...removal, ...this.entries.toSet(config, name, old)];
    });
    await this.forget(old);
    await this.records.want(this.id, name, true);
    return changed;
  }

  /** No repair or undo brings this instance's entry back. */
  async forget(name: string): Promise<void> {
    if (this.record.undo?.name === name) await this.records.update(this.id, { undo: undefined });
    if (this.record.made.includes(name)) await this.records.want(this.id, name, false);
  }

  /** Also from a file that the host no longer reads, but might again. */
  async remove(unwanted: (instance: string) => boolean): Promise<boolean> {
    let changed = false;
    for (const path of this.location.files.filter((file) => existsSync(file))) {
      const edit = await this.change((config) => this.entries.toRemove(config, unwanted), path);
      changed ||= edit.changed;
    }
    return changed;
  }

  /** `restore` if one of our entries is missing or outdated. An uninstalled host's folder is not made again. */
  repairNeeded(): 'restore' | 'remove' | undefined {
    if (!this.location.detected) return undefined;
    const config = this.read();
    const changes = this.entries.toRepair(config, this.record);
    const outdated = this.record.made.some((name) => this.entries.stateOf(config, name, true) === 'outdated');
    if (outdated || changes.some(({ value }) => value !== undefined)) return 'restore';
    return changes.length > 0 ? 'remove' : undefined;
  }

  /** Stops looking out for the entries that we removed, provided that they are gone. */
  async settleRemovals(): Promise<void> {
    if (this.record.removed.length > 0 && !this.repairNeeded())
      await this.records.update(this.id, { removed: [] });
  }

  async repair(): Promise<boolean> {
    const edit = await this.edit((config) => editedText(config, this.entries.toRepair(config, this.record)));
    return edit.changed;
  }

  private async remember(
    { before, after, changed }: ConfigEdit,
    name: string,
    wanted: boolean,
  ): Promise<boolean> {
    const undo = changed ? undoOf(before, after ?? '', name) : this.record.undo;
    await this.records.want(this.id, name, wanted, { undo });
    return changed;
  }

  /** With no change to make, the file is not touched, not even for its BOM. */
  private change(plan: (config: HostConfig) => EntryChange[], path?: string): Promise<ConfigEdit> {
    return this.edit((config) => {
      const changes = plan(config);
      return changes.length > 0 ? editedText(config, changes) : config.bytes?.toString();
    }, path);
  }

  private edit(
    edit: (config: HostConfig) => string | undefined,
    path = this.location.path,
  ): Promise<ConfigEdit> {
    return editConfig(this.id, path, this.backups, edit);
  }
}
