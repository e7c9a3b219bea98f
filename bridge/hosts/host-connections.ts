import { homedir } from 'node:os';
import {
  HOST_IDS,
  type HostEditPreview,
  type HostEditResult,
  type HostId,
  type HostState,
  type TokenPlace,
} from '../../common/hosts.ts';
import type { ToolListChoice } from '../../common/host-limits.ts';
import type { HostEnv } from '../../common/operations.ts';
import { attempt } from '../../common/user-error.ts';
import type { Report } from '../events.ts';
import type { DamageListener } from '../store/stored-file.ts';
import { mutex } from '../store/mutex.ts';
import type { Installation } from '../platform.ts';
import { claudeDesktopProcesses, type RunProgram } from './claude-processes.ts';
import type { ClearTextEntry } from './clear-text.ts';
import type { ConnectOptions, Edited } from './config-tasks.ts';
import { HostRecords, NO_EDITS, type OurEntry } from './host-record.ts';
import { Host, type HostDeps } from './host.ts';
import type { System } from './known-hosts.ts';
import { commandFor, LauncherCopy, type LaunchCommand } from './launcher-copy.ts';
import { Repairs } from './repairs.ts';

interface Options {
  profile: string;
  installation: Installation;
  report: Report;
  onDamage: DamageListener;
  /** What `list` gives may have changed. */
  changed: () => void;
  system?: System & { run?: RunProgram };
  workerScript?: string;
  headerSecrets?: HostDeps['headerSecrets'];
  /** Whether an instance uses this token. */
  isInKeychain?: (token: string) => Promise<boolean | undefined>;
}

/** Our entries in the configs of Claude Desktop and other hosts. Edits and repairs run one at a time. */
export class HostConnections {
  private readonly system: NonNullable<Options['system']>;
  private readonly launcher: LauncherCopy;
  private readonly records: HostRecords;
  private readonly repairs: Repairs;
  private readonly exclusive = mutex();

  constructor(private readonly options: Options) {
    const { profile, installation, onDamage, report, changed } = options;
    this.system = options.system ?? { platform: process.platform, env: process.env, home: homedir() };
    this.launcher = new LauncherCopy(profile, installation, this.system.platform);
    this.records = new HostRecords(profile, onDamage);
    this.repairs = new Repairs({
      report,
      changed,
      // The other hosts read an edit at once, or in their next session.
      processesOf: async (host) =>
        host === 'claude-desktop' ? claudeDesktopProcesses(this.system, this.system.run) : [],
      exclusive: this.exclusive,
    });
  }

  /** Never rejects over a config or a copy: `list` and the doctor show what is wrong. */
  start(): Promise<void> {
    return this.exclusive(async () => {
      if (this.records.everConnected || this.launcher.exists()) await attempt(() => this.launcher.refresh());
      for (const host of this.all()) await this.repairs.start(host);
    });
  }

  stop(): Promise<void> {
    return this.exclusive(async () => this.repairs.stop());
  }

  everConnected(): boolean {
    return this.records.everConnected;
  }

  list(entries: readonly OurEntry[]): Promise<HostState[]> {
    return this.exclusive(() =>
      Promise.all(
        this.all().map((host) =>
          host.run(
            'state',
            entries.map((entry) => host.withToolList(entry)),
          ),
        ),
      ),
    );
  }

  preview(id: HostId, entry: OurEntry): Promise<HostEditPreview> {
    const host = this.host(id);
    return host.run('preview', host.withToolList(entry));
  }

  connect(
    id: HostId,
    entry: OurEntry,
    { env, tools, ...options }: ConnectOptions & { env?: HostEnv; tools?: ToolListChoice } = {},
  ): Promise<HostEditResult> {
    return this.edit(id, async (host) => {
      await this.launcher.refresh();
      return host.using(env, () => host.connect({ ...entry, tools }, options));
    });
  }

  disconnect(id: HostId, entry: OurEntry, env?: HostEnv): Promise<HostEditResult> {
    return this.edit(id, (host) => host.using(env, () => host.disconnect(entry)));
  }

  undo(id: HostId, entry: OurEntry): Promise<HostEditResult> {
    return this.edit(id, (host) => host.undo(entry));
  }

  repair(id: HostId): Promise<HostEditResult> {
    return this.edit(id, async (host) => ({ changed: await host.run('repair') }));
  }

  removeClearText(id: HostId, entryName: string): Promise<HostEditResult> {
    return this.edit(id, (host) => host.removeClearText(entryName));
  }

  /** For any other host. The launcher is copied now, so that the snippet works once pasted. */
  snippet({ entryName, handle }: OurEntry): Promise<string> {
    return this.exclusive(async () => {
      await this.launcher.refresh();
      return JSON.stringify(
        { mcpServers: { [entryName]: commandFor(this.launcher.paths, handle) } },
        null,
        2,
      );
    });
  }

  readEntry(host: HostId, entry: OurEntry): Promise<LaunchCommand | undefined> {
    return this.host(host).run('readEntry', entry);
  }

  readClearText(host: HostId, entryName: string): Promise<ClearTextEntry> {
    return this.host(host).run('readClearText', entryName);
  }

  /** Renames in every host or, if one refuses, in none. */
  renameInstance(old: OurEntry, entry: OurEntry): Promise<void> {
    return this.exclusive(async () => {
      if (old.entryName === entry.entryName) return;
      const renamed: Host[] = [];
      try {
        for (const host of this.all()) {
          if (!(await host.isConnected(old))) continue;
          await this.edited(host, await host.rename(old, entry));
          renamed.push(host);
        }
      } catch (error) {
        for (const host of renamed) await this.edited(host, await host.rename(entry, old));
        throw error;
      }
      for (const host of this.all()) await host.forget(old);
    });
  }

  /** An entry that cannot be taken out now is listed as left over, and goes at the first look after it can. */
  removeInstance(entry: OurEntry): Promise<void> {
    return this.exclusive(async () => {
      for (const host of this.all()) {
        const removal = await attempt(() => host.run('remove', entry.handle));
        await host.forget(entry, removal.ok ? 'removed' : 'stuck');
        if (removal.ok && removal.value) await this.edited(host, { changed: true });
      }
      this.options.changed();
    });
  }

  /** Does all that it can, then rejects if a config that we had edited was left as it is. Asked again, it resolves. */
  removeAll(): Promise<void> {
    return this.exclusive(async () => {
      const failures: unknown[] = [];
      for (const host of this.all()) {
        const { made } = host.record;
        await this.records.update(host.id, NO_EDITS);
        this.repairs.follow(host);
        await host
          .run('remove', undefined)
          .catch((error: unknown) => made.length > 0 && failures.push(error));
      }
      this.options.changed();
      if (failures.length > 0) throw failures[0];
    });
  }

  /** Another server's entry may have put them in a backup before they were an instance's. */
  async eraseSecrets(secrets: ClearTextEntry['secrets']): Promise<void> {
    await this.exclusive(() => this.trace({ secrets }));
  }

  private host(id: HostId): Host {
    const { system, records, launcher, options } = this;
    return new Host(id, {
      system,
      records,
      launcher: launcher.paths,
      workerScript: options.workerScript,
      headerSecrets: options.headerSecrets,
    });
  }

  private all(): Host[] {
    return HOST_IDS.map((id) => this.host(id));
  }

  private edit(id: HostId, work: (host: Host) => Promise<Edited>): Promise<HostEditResult> {
    const host = this.host(id);
    return this.exclusive(async () => this.edited(host, await work(host)));
  }

  private async edited(host: Host, { changed, replaced }: Edited): Promise<HostEditResult> {
    const oldToken = replaced && {
      inKeychain: this.options.isInKeychain ? await this.options.isInKeychain(replaced.token) : false,
      remainsIn: await this.trace(replaced),
    };
    const hostRunning = await this.repairs.afterEdit(host);
    this.options.changed();
    const { path: configPath, hasOtherProfiles: otherProfiles } = host.location;
    return { configPath, changed, hostRunning, otherProfiles, oldToken };
  }

  /** Erases an old entry's secrets from all that is ours, and finds where else they are. */
  private async trace(old: Pick<ClearTextEntry, 'secrets'>): Promise<TokenPlace[]> {
    const places: TokenPlace[] = [];
    for (const host of this.all()) {
      await this.records.erase(host.id, old.secrets);
      places.push(...(await host.run('trace', old)));
    }
    return places;
  }
}
