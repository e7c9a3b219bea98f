import { homedir } from 'node:os';
import {
  HOST_IDS,
  type HostEditPreview,
  type HostEditResult,
  type HostId,
  type HostState,
} from '../../common/hosts.ts';
import { attempt } from '../../common/user-error.ts';
import type { Report } from '../events.ts';
import type { DamageListener } from '../store/stored-file.ts';
import { mutex } from '../store/mutex.ts';
import type { Installation } from '../platform.ts';
import { listOf, objectOf, textOf } from '../wire/json.ts';
import { Backups } from './backups.ts';
import { claudeDesktopProcesses, type RunProgram } from './claude-processes.ts';
import { clearTextEntry } from './clear-text.ts';
import { HostRecords } from './host-record.ts';
import { Host, type ConnectOptions } from './host.ts';
import type { System } from './known-hosts.ts';
import { LauncherCopy, type LaunchCommand } from './launcher-copy.ts';
import { OurEntries } from './our-entries.ts';
import { Repairs } from './repairs.ts';

interface Options {
  profile: string;
  installation: Installation;
  report: Report;
  onDamage: DamageListener;
  /** What `list` gives may have changed. */
  changed: () => void;
  system?: System & { run?: RunProgram };
}

/** Our entries in the configs of Claude Desktop and other hosts. Edits and repairs run one at a time. */
export class HostConnections {
  private readonly system: NonNullable<Options['system']>;
  private readonly launcher: LauncherCopy;
  private readonly entries: OurEntries;
  private readonly records: HostRecords;
  private readonly backups: Backups;
  private readonly repairs: Repairs;
  private readonly exclusive = mutex();

  constructor(private readonly options: Options) {
    const { profile, installation, onDamage, report, changed } = options;
    this.system = options.system ?? { platform: process.platform, env: process.env, home: homedir() };
    this.launcher = new LauncherCopy(profile, installation, this.system.platform);
    this.entries = new OurEntries(this.launcher);
    this.records = new HostRecords(profile, onDamage);
    this.backups = new Backups(profile);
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
      for (const id of HOST_IDS) await this.repairs.start(this.host(id));
    });
  }

  stop(): Promise<void> {
    return this.exclusive(async () => this.repairs.stop());
  }

  async everConnected(): Promise<boolean> {
    return this.records.everConnected;
  }

  list(instanceNames: readonly string[]): Promise<HostState[]> {
    return this.exclusive(async () => HOST_IDS.map((id) => this.host(id).state(instanceNames)));
  }

  async preview(host: HostId, instanceName: string): Promise<HostEditPreview> {
    return this.host(host).preview(instanceName);
  }

  connect(host: HostId, instanceName: string, options: ConnectOptions = {}): Promise<HostEditResult> {
    return this.exclusive(async () => {
      await this.launcher.refresh();
      return this.edited(host, await this.host(host).connect(instanceName, options));
    });
  }

  disconnect(host: HostId, instanceName: string): Promise<HostEditResult> {
    return this.exclusive(async () => this.edited(host, await this.host(host).disconnect(instanceName)));
  }

  undo(host: HostId): Promise<HostEditResult> {
    return this.exclusive(async () => this.edited(host, await this.host(host).undo()));
  }

  /** For any other host. The launcher is copied now, so that the snippet works once pasted. */
  snippet(instanceName: string): Promise<string> {
    return this.exclusive(async () => {
      await this.launcher.refresh();
      return JSON.stringify(
        { mcpServers: { [instanceName]: this.launcher.commandFor(instanceName) } },
        null,
        2,
      );
    });
  }

  /** What the host would run. Undefined if the entry is absent or not ours, which the doctor must not start. */
  async readEntry(host: HostId, instanceName: string): Promise<LaunchCommand | undefined> {
    const config = this.host(host).read();
    if (!this.entries.has(config, instanceName)) return undefined;
    const { command, args } = objectOf(config.servers.get(instanceName));
    return { command: textOf(command), args: listOf(args).map(textOf) };
  }

  async readClearText(host: HostId, entryName: string): Promise<{ address: string; token: string }> {
    const { address, token } = clearTextEntry(this.host(host).read(), entryName);
    return { address, token };
  }

  /** Renames in every host or, if one refuses, in none. */
  renameInstance(old: string, name: string): Promise<void> {
    return this.exclusive(async () => {
      if (old === name) return;
      const hosts = HOST_IDS.map((id) => this.host(id));
      const renamed: Host[] = [];
      try {
        for (const host of hosts.filter((each) => each.location.detected && each.isConnected(old))) {
          await this.edited(host.id, await host.rename(old, name));
          renamed.push(host);
        }
      } catch (error) {
        for (const host of renamed) await this.edited(host.id, await host.rename(name, old));
        throw error;
      }
      for (const host of hosts) await host.forget(old);
    });
  }

  /** A config that cannot be edited now loses the entry at the first look after it can. */
  removeInstance(name: string): Promise<void> {
    return this.exclusive(async () => {
      for (const host of HOST_IDS.map((id) => this.host(id))) {
        await host.forget(name);
        const removal = await attempt(() => host.remove((instance) => instance === name));
        if (removal.ok && removal.value) await this.edited(host.id, true);
      }
      this.options.changed();
    });
  }

  /** Does all that it can, then rejects if a config that we had edited was left as it is. Asked again, it resolves. */
  removeAll(): Promise<void> {
    return this.exclusive(async () => {
      const failures: unknown[] = [];
      for (const host of HOST_IDS.map((id) => this.host(id))) {
        const { made } = host.record;
        await this.records.update(host.id, { made: [], removed: [], undo: undefined });
        this.repairs.follow(host);
        await host.remove(() => true).catch((error: unknown) => made.length > 0 && failures.push(error));
      }
      this.options.changed();
      if (failures.length > 0) throw failures[0];
    });
  }

  private host(id: HostId): Host {
    return new Host(id, this.system, this.entries, this.records, this.backups);
  }

  private async edited(id: HostId, changed: boolean): Promise<HostEditResult> {
    const hostRunning = await this.repairs.afterEdit(this.host(id));
    this.options.changed();
    return { configPath: this.host(id).location.path, changed, hostRunning };
  }
}
