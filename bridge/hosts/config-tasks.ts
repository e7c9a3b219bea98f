import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { HostEditPreview, HostId, HostState, TokenPlace } from '../../common/hosts.ts';
import { reportOf } from '../../common/user-error.ts';
import { listOf, objectOf, textOf, without, type Json } from '../wire/json.ts';
import type { Secret } from '../wire/redactor.ts';
import { Backups } from './backups.ts';
import { clearTextEntries, clearTextEntry, shownAddress, type ClearTextEntry } from './clear-text.ts';
import { editConfig, type ConfigEdit } from './edit-config.ts';
import {
  editedText,
  lineAt,
  readConfig,
  revisionOf,
  type EntryChange,
  type HostConfig,
} from './host-config.ts';
import { hostError } from './host-error.ts';
import type { HostRecord, OurEntry, Undo } from './host-record.ts';
import { HOSTS, namesIn, type HostLocation } from './known-hosts.ts';
import type { LaunchCommand, LauncherPaths } from './launcher-copy.ts';
import { OurEntries } from './our-entries.ts';
import { offsetsOf } from './secrets-in-text.ts';
import { undoneText, undoOf } from './undo.ts';

/** All that a task needs, as plain data. */
export interface ConfigContext {
  host: HostId;
  location: HostLocation;
  record: HostRecord;
  launcher: LauncherPaths;
  /** To blank in the backup of an edit. */
  secrets?: Secret[];
}

export interface ConnectOptions {
  /** From the preview that the person saw. */
  revision?: string | undefined;
  /** A clear-text entry to remove in the same edit. */
  replacing?: string | undefined;
}

export interface Edited {
  changed: boolean;
  undo?: Undo;
  /** The clear-text entry that was taken out. That has no undo: it would take writing the token to a file. */
  replaced?: ClearTextEntry;
}

const MAX_PLACES_IN_A_FILE = 5;

/** All that reads or writes a host's config. Each task takes and gives little, so it can run on another thread. */
export class ConfigTasks {
  private readonly entries: OurEntries;
  private readonly backups: Backups;

  constructor(private readonly context: ConfigContext) {
    this.entries = new OurEntries(context.launcher);
    this.backups = new Backups(context.launcher.profile, context.secrets);
  }

  state(wanted: readonly OurEntry[]): HostState {
    const { host, location, record } = this.context;
    const isAmong = (list: OurEntry[], { handle }: OurEntry): boolean =>
      list.some((each) => each.handle === handle);
    const namesOf = (list: readonly OurEntry[]): string[] => list.map(({ entryName }) => entryName);
    const stuck = record.removed.filter((entry) => entry.stuck);
    const known = {
      id: host,
      name: HOSTS[host].name,
      detected: location.detected,
      configPath: location.path,
      undoable: namesOf(wanted.filter((entry) => isAmong(record.undos, entry))),
    };
    const each = (
      stateOf: (entry: OurEntry, made: boolean) => HostState['entries'][string],
    ): HostState['entries'] =>
      Object.fromEntries(
        wanted.map((entry) => [entry.entryName, stateOf(entry, isAmong(record.made, entry))]),
      );
    try {
      const config = this.read();
      const clash = record.made.map(({ entryName }) => this.entries.clash(config, entryName)).find(Boolean);
      return {
        ...known,
        ...(clash && { problem: reportOf(clash) }),
        entries: each((entry, made) => this.entries.stateOf(config, entry, made)),
        toolLists: Object.fromEntries(
          wanted.map((entry) => [entry.entryName, this.entries.toolListOf(config, entry)]),
        ),
        leftovers: namesOf(stuck.filter((entry) => this.entries.has(config, entry))),
        clearTextEntries: clearTextEntries(config).map((old) => ({
          entryName: old.label,
          url: shownAddress(old),
        })),
      };
    } catch (error) {
      const entries = each((_entry, made) => (made ? 'missing' : 'absent'));
      return {
        ...known,
        problem: reportOf(error),
        entries,
        toolLists: {},
        leftovers: namesOf(stuck),
        clearTextEntries: [],
      };
    }
  }

  preview(entry: OurEntry): HostEditPreview {
    const config = this.read();
    const name = entry.entryName;
    const clearText = clearTextEntries(config).find(({ label }) => label === name);
    if (!clearText) this.entries.requireFree(config, name);
    const wanted = this.entries.wanted(config, entry);
    const print = (value: Json): string => `${JSON.stringify(name)}: ${JSON.stringify(value, null, 2)}`;
    // What the person added to our entry is left as it is, and may be secret.
    const old = without(objectOf(config.servers.get(name)), (key) => !(key in wanted));
    return {
      configPath: config.path,
      before: config.servers.has(name) && !clearText ? print(old) : '',
      after: print(wanted),
      replaces: clearText && shownAddress(clearText),
      revision: revisionOf(config),
    };
  }

  /** What the host would run. Undefined if the entry is absent or not ours, which the doctor must not start. */
  readEntry(entry: OurEntry): LaunchCommand | undefined {
    const config = this.read();
    if (!this.entries.has(config, entry)) return undefined;
    const { command, args } = objectOf(config.servers.get(entry.entryName));
    return { command: textOf(command), args: listOf(args).map(textOf) };
  }

  readClearText(label: string): ClearTextEntry {
    return clearTextEntry(this.read(), label);
  }

  async connect(entry: OurEntry, { revision, replacing }: ConnectOptions): Promise<Edited> {
    const edit = await this.edit((config) => {
      if (revision !== undefined && revision !== revisionOf(config))
        throw hostError('host-config-changed', (say) => say.changedSincePreview(config.path));
      if (replacing !== entry.entryName) this.entries.requireFree(config, entry.entryName);
      const replaced = replacing === undefined ? [] : [{ path: clearTextEntry(config, replacing).path }];
      return editedText(config, [...replaced, ...this.entries.toSet(config, entry)]);
    });
    if (replacing === undefined) return this.withUndo(edit, entry);
    return { changed: edit.changed, replaced: clearTextEntry(edit.before, replacing) };
  }

  async disconnect(entry: OurEntry): Promise<Edited> {
    return this.withUndo(await this.change((config) => this.entries.toUnset(config, entry)), entry);
  }

  async removeClearText(label: string): Promise<Edited> {
    const { before, changed } = await this.change((config) => [{ path: clearTextEntry(config, label).path }]);
    return { changed, replaced: clearTextEntry(before, label) };
  }

  async undo(undo: Undo): Promise<boolean> {
    const { changed } = await this.edit((config) => {
      this.entries.requireFree(config, undo.entryName);
      return undoneText(config, undo);
    });
    return changed;
  }

  async rename(old: OurEntry, entry: OurEntry): Promise<boolean> {
    const { changed } = await this.change((config) => {
      this.entries.requireFree(config, entry.entryName);
      return [...this.entries.toUnset(config, old), ...this.entries.toSet(config, entry, old)];
    });
    return changed;
  }

  /** Also from a file that the host no longer reads, but might again. */
  async remove(handle: string | undefined): Promise<boolean> {
    let changed = false;
    for (const path of this.context.location.files.filter((file) => existsSync(file))) {
      const edit = await this.change((config) => this.entries.toRemove(config, handle), path);
      changed ||= edit.changed;
    }
    return changed;
  }

  /** `restore` if one of our entries is missing or outdated. An uninstalled host's folder is not made again. */
  repairNeeded(): 'restore' | 'remove' | undefined {
    const { location, record } = this.context;
    if (!location.detected) return undefined;
    const config = this.read();
    const changes = this.entries.toRepair(config, record);
    const outdated = record.made.some((entry) => this.entries.stateOf(config, entry, true) === 'outdated');
    if (outdated || changes.some(({ value }) => value !== undefined)) return 'restore';
    return changes.length > 0 ? 'remove' : undefined;
  }

  async repair(): Promise<boolean> {
    const { record } = this.context;
    return (await this.edit((config) => editedText(config, this.entries.toRepair(config, record)))).changed;
  }

  /** Blanks an old entry's secrets in our backups, and finds them in the host's files and its copies of them. */
  async trace({ secrets }: Pick<ClearTextEntry, 'secrets'>): Promise<TokenPlace[]> {
    await this.backups.erase(this.context.host, secrets);
    const paths = this.context.location.files.flatMap((file) =>
      namesIn(dirname(file))
        .filter((name) => name.startsWith(basename(file)))
        .map((name) => join(dirname(file), name)),
    );
    return paths.flatMap((path) => {
      const text = readableText(path);
      const offsets = offsetsOf(text, secrets).slice(0, MAX_PLACES_IN_A_FILE);
      return [...new Set(offsets.map((offset) => lineAt(text, offset)))].map((line) => ({ path, line }));
    });
  }

  private read(): HostConfig {
    return readConfig(this.context.host, this.context.location.path);
  }

  private withUndo({ before, after, changed }: ConfigEdit, entry: OurEntry): Edited {
    const earlier = this.context.record.undos.find(({ handle }) => handle === entry.handle);
    return { changed, undo: changed ? undoOf(before, after ?? '', entry) : earlier };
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
    path = this.context.location.path,
  ): Promise<ConfigEdit> {
    return editConfig(this.context.host, path, this.backups, edit);
  }
}

function readableText(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

export interface ConfigTask<Name extends keyof ConfigTasks = keyof ConfigTasks> {
  context: ConfigContext;
  name: Name;
  args: Parameters<ConfigTasks[Name]>;
}

export async function runConfigTask({ context, name, args }: ConfigTask): Promise<unknown> {
  const tasks = new ConfigTasks(context);
  return Reflect.apply(tasks[name], tasks, args);
}
