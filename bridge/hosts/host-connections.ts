import { homedir } from 'node:os';
import {
  HOST_IDS,
  type HostEditPreview,
  type HostEditResult,
  type HostId,
  type HostState,
} from '../../common/hosts.ts';
import { attempt } from '../../common/problem.ts';
import type { Report } from '../events.ts';
import type { DamageListener } from '../store/stored-file.ts';
import type { Installation } from '../surroundings.ts';
import { listOf, objectOf, textOf } from '../wire/json.ts';
import { Backups } from './backups.ts';
import { claudeDesktopProcesses, type RunProgram } from './claude-processes.ts';
import { clearTextEntry } from './clear-text.ts';
import { HostRecords } from './host-record.ts';
import { HostWatch, type Occasion } from './host-watch.ts';
import { Host, type ConnectOptions } from './host.ts';
import { HOSTS, type System } from './known-hosts.ts';
import { LauncherCopy, type LaunchCommand } from './launcher-copy.ts';
import { OurEntries } from './our-entries.ts';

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
  private readonly watches = new Map<HostId, HostWatch>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: Options) {
    const { profile, installation, onDamage } = options;
    this.system = options.system ?? { platform: process.platform, env: process.env, home: homedir() };
    this.launcher = new LauncherCopy(profile, installation, this.system.platform);
    this.entries = new OurEntries(this.launcher);
    this.records = new HostRecords(profile, onDamage);
    this.backups = new Backups(profile);
  }

  /** Never rejects over a config or a copy: `list` and the doctor show what is wrong. */
  start(): Promise<void> {
    return this.inTurn(async () => {
      if (this.records.everConnected || this.launcher.exists()) await attempt(() => this.launcher.refresh());
      for (const id of HOST_IDS) {
        const { settleMilliseconds } = HOSTS[id];
        if (settleMilliseconds !== undefined && !this.watches.has(id)) {
          const look = (occasion: Occasion): void =>
            void this.inTurn(async () => this.watches.has(id) && this.look(id, occasion));
          this.watches.set(id, new HostWatch(settleMilliseconds, look));
        }
        await this.look(id, 'start');
      }
    });
  }

  stop(): Promise<void> {
    return this.inTurn(async () => {
      for (const watch of this.watches.values()) watch.close();
      this.watches.clear();
    });
  }

  async everConnected(): Promise<boolean> {
    return this.records.everConnected;
  }

  list(instanceNames: readonly string[]): Promise<HostState[]> {
    return this.inTurn(async () => HOST_IDS.map((id) => this.host(id).state(instanceNames)));
  }

  async preview(host: HostId, instanceName: string): Promise<HostEditPreview> {
    return this.host(host).preview(instanceName);
  }

  connect(host: HostId, instanceName: string, options: ConnectOptions = {}): Promise<HostEditResult> {
    return this.inTurn(async () => {
      await this.launcher.refresh();
      return this.edited(host, await this.host(host).connect(instanceName, options));
    });
  }

  disconnect(host: HostId, instanceName: string): Promise<HostEditResult> {
    return this.inTurn(async () => this.edited(host, await this.host(host).disconnect(instanceName)));
  }

  undo(host: HostId): Promise<HostEditResult> {
    return this.inTurn(async () => this.edited(host, await this.host(host).undo()));
  }

  /** For any other host. The launcher is copied now, so that the snippet works once pasted. */
  snippet(instanceName: string): Promise<string> {
    return this.inTurn(async () => {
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
    return this.inTurn(async () => {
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
    return this.inTurn(async () => {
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
    return this.inTurn(async () => {
      const failures: unknown[] = [];
      for (const host of HOST_IDS.map((id) => this.host(id))) {
        const { made } = host.record;
        this.watches.get(host.id)?.close();
        await this.records.update(host.id, { made: [], removed: [], undo: undefined });
        await host.remove(() => true).catch((error: unknown) => made.length > 0 && failures.push(error));
      }
      this.options.changed();
      if (failures.length > 0) throw failures[0];
    });
  }

  private host(id: HostId): Host {
    return new Host(id, this.system, this.entries, this.records, this.backups);
  }

  private inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private async edited(id: HostId, changed: boolean): Promise<HostEditResult> {
    const hostRunning = await this.guard(id);
    this.options.changed();
    return { configPath: this.host(id).location.path, changed, hostRunning };
  }

  /** Keeps an eye on a host that may undo an edit, and says whether it is running. */
  private async guard(id: HostId): Promise<boolean> {
    const running = id === 'claude-desktop' ? await claudeDesktopProcesses(this.system, this.system.run) : [];
    this.watches.get(id)?.awaitQuit(running);
    if (running.length === 0 && (await attempt(() => this.host(id).needsRepair())).ok) {
      await this.records.update(id, { removed: [] });
    }
    this.follow(id);
    return running.length > 0;
  }

  private follow(id: HostId): boolean {
    const { record, location } = this.host(id);
    const matters = record.made.length + record.removed.length > 0;
    this.watches.get(id)?.follow(matters ? location.files : []);
    return matters;
  }

  private async look(id: HostId, occasion: Occasion | 'start'): Promise<void> {
    const host = this.host(id);
    // A config that cannot be read or written is left alone; `list` names the cause.
    await attempt(async () => {
      if (!this.follow(id)) return;
      const needed = host.needsRepair();
      if (
        needed &&
        (occasion !== 'rewritten' || this.watches.get(id)?.mayRepair()) &&
        (await host.repair())
      ) {
        this.options.report({ kind: 'host-repaired', host: HOSTS[id].name });
      }
      if (needed || (occasion !== 'rewritten' && host.record.removed.length > 0)) await this.guard(id);
      else if (HOSTS[id].holdsState) return;
      this.options.changed();
    }).then((outcome) => outcome.ok || this.options.changed());
  }
}
