import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import type { HostId } from '../../common/hosts.ts';
import { valueOf, type Attempt } from '../../common/user-error.ts';
import type { Secret } from '../wire/redactor.ts';
import { Backups } from './backups.ts';
import { markOf } from './clear-text.ts';
import {
  runConfigTask,
  type ConfigTask,
  type ConfigTasks,
  type ConnectOptions,
  type Edited,
} from './config-tasks.ts';
import { hostError } from './host-error.ts';
import { NO_EDITS, type HostRecord, type HostRecords, type OurEntry } from './host-record.ts';
import { HOSTS, locate, type HostLocation, type System } from './known-hosts.ts';
import type { LauncherPaths } from './launcher-copy.ts';
import { toolListIn } from './our-entries.ts';

/** Editing a file of this size takes about as long as starting a thread. Claude Code's can be 65 MB. */
const LARGE_BYTES = 256 * 1024;

/** Only these make a backup, so only they are worth a read of the keychain. */
const EDITS = new Set<keyof ConfigTasks>([
  'connect',
  'disconnect',
  'removeClearText',
  'undo',
  'rename',
  'remove',
  'repair',
]);

export interface HostDeps {
  system: System;
  records: HostRecords;
  launcher: LauncherPaths;
  /** Without it, even a large config is handled on this thread. */
  workerScript: string | undefined;
  headerSecrets?: () => Promise<Secret[]>;
}

async function inWorker(script: string, task: ConfigTask): Promise<unknown> {
  const [outcome] = (await once(new Worker(script, { workerData: task }), 'message')) as [Attempt<unknown>];
  return valueOf(outcome);
}

/** One host's config and our record of it, kept in step. */
export class Host {
  constructor(
    readonly id: HostId,
    private readonly deps: HostDeps,
  ) {}

  get location(): HostLocation {
    const { env, earlierPaths = [] } = this.record;
    const location = this.locateWith(env);
    return { ...location, files: [...new Set([...location.files, ...earlierPaths])] };
  }

  get record(): HostRecord {
    return this.deps.records.of(this.id);
  }

  async run<Name extends keyof ConfigTasks>(
    name: Name,
    ...args: Parameters<ConfigTasks[Name]>
  ): Promise<Awaited<ReturnType<ConfigTasks[Name]>>> {
    const { launcher, workerScript } = this.deps;
    const { id: host, location, record } = this;
    const paths = [
      ...location.files,
      ...(name === 'trace' ? new Backups(launcher.profile).pathsOf(host) : []),
    ];
    const files = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
    const secrets = EDITS.has(name) && files.some(Boolean) ? await this.deps.headerSecrets?.() : undefined;
    const task = { context: { host, location, record, launcher, secrets }, name, args };
    const isLarge = files.some((file) => file && file.size > LARGE_BYTES);
    return (await (isLarge && workerScript ? inWorker(workerScript, task) : runConfigTask(task))) as never;
  }

  /** Edits the config that these variables point at. If that works, it is the one to look after from now on. */
  async using(env: HostRecord['env'], edit: () => Promise<Edited>): Promise<Edited> {
    if (!env) return edit();
    const { record: before, location } = this;
    const earlierPaths = [...new Set([...(before.earlierPaths ?? []), location.path])];
    const moves = this.locateWith(env).path !== location.path;
    await this.deps.records.update(this.id, { env, ...(moves && { ...NO_EDITS, earlierPaths }) });
    return edit().catch(async (error: unknown) => {
      await this.deps.records.update(this.id, { ...before, env: before.env });
      throw error;
    });
  }

  async connect(given: OurEntry, options: ConnectOptions): Promise<Edited> {
    const entry = this.withToolList(given);
    const edited = await this.run('connect', entry, options);
    await this.deps.records.want(this.id, entry, 'made', edited.undo);
    return this.noteReplaced(edited);
  }

  async disconnect(entry: OurEntry): Promise<Edited> {
    const edited = await this.run('disconnect', entry);
    await this.deps.records.want(this.id, entry, 'removed', edited.undo);
    return edited;
  }

  async removeClearText(label: string): Promise<Edited> {
    return this.noteReplaced(await this.run('removeClearText', label));
  }

  async undo(entry: OurEntry): Promise<Edited> {
    const undo = this.record.undos.find(({ handle }) => handle === entry.handle);
    if (!undo) throw hostError('nothing-to-undo', (say) => say.nothingToUndo(HOSTS[this.id].name));
    const changed = await this.run('undo', undo);
    const back = undo.entry === undefined ? undefined : await this.run('readEntry', entry);
    await this.deps.records.want(
      this.id,
      { ...entry, tools: back && toolListIn(back.args) },
      back ? 'made' : 'removed',
    );
    return { changed };
  }

  /** Whether the config holds an instance's entry, or should. */
  async isConnected(entry: OurEntry): Promise<boolean> {
    return this.location.detected && (await this.run('state', [entry])).entries[entry.entryName] !== 'absent';
  }

  async rename(old: OurEntry, given: OurEntry): Promise<Edited> {
    const entry = this.withToolList(given);
    const changed = await this.run('rename', old, entry);
    await this.forget(old);
    await this.deps.records.want(this.id, entry, 'made');
    return { changed };
  }

  /** No repair or undo brings this entry back. `stuck`: it could not be taken out. */
  async forget(entry: OurEntry, state: 'removed' | 'stuck' = 'removed'): Promise<void> {
    const { made, undos } = this.record;
    if (made.some(({ entryName, handle }) => entryName === entry.entryName && handle === entry.handle))
      return this.deps.records.want(this.id, entry, state);
    const others = undos.filter(({ handle }) => handle !== entry.handle);
    return this.deps.records.update(this.id, { undos: others });
  }

  /** Whether the host may yet write back something that we took out. */
  get hasRemovals(): boolean {
    return this.record.removed.length + this.record.imported.length > 0;
  }

  /** Stops looking out for the entries that we removed, provided that they are gone. */
  async settleRemovals(): Promise<void> {
    if (this.hasRemovals && !(await this.run('repairNeeded')))
      await this.deps.records.update(this.id, { removed: [], imported: [] });
  }

  /** An edit that does not choose a tool list keeps the one that was last chosen. */
  withToolList({ entryName, handle, tools }: OurEntry): OurEntry {
    return {
      entryName,
      handle,
      tools: tools ?? this.record.made.find((each) => each.handle === handle)?.tools,
    };
  }

  private async noteReplaced(edited: Edited): Promise<Edited> {
    if (edited.replaced)
      await this.deps.records.update(this.id, {
        imported: [...this.record.imported, markOf(edited.replaced)],
      });
    return edited;
  }

  private locateWith(env: HostRecord['env']): HostLocation {
    const { system } = this.deps;
    return locate(this.id, { ...system, env: { ...system.env, ...env } });
  }
}
