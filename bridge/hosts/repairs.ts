import type { HostId } from '../../common/hosts.ts';
import { attempt } from '../../common/user-error.ts';
import type { Report } from '../events.ts';
import type { Mutex } from '../store/mutex.ts';
import { HostWatch, type Occasion } from './host-watch.ts';
import type { Host } from './host.ts';
import { HOSTS } from './known-hosts.ts';

interface Context {
  report: Report;
  changed(): void;
  /** The ids of the processes of a host that must be quit before it reads an edit. */
  processesOf(host: HostId): Promise<number[]>;
  /** Runs `work` when no edit is under way. */
  exclusive: Mutex;
}

/** Keeps configs as the person left them: at start, when a host rewrites its file, and after it quits. */
export class Repairs {
  private readonly watches = new Map<HostId, HostWatch>();

  constructor(private readonly context: Context) {}

  async start(host: Host): Promise<void> {
    const { settleMilliseconds } = HOSTS[host.id];
    if (settleMilliseconds !== undefined && !this.watches.has(host.id)) {
      const watch: HostWatch = new HostWatch(settleMilliseconds, (occasion) => {
        void this.context.exclusive(async () => {
          if (this.watches.get(host.id) === watch) await this.look(host, occasion);
        });
      });
      this.watches.set(host.id, watch);
    }
    await this.look(host, 'start');
  }

  stop(): void {
    for (const watch of this.watches.values()) watch.close();
    this.watches.clear();
  }

  /** After an edit that the person asked for. Resolves with whether the host is running. */
  afterEdit(host: Host): Promise<boolean> {
    this.watches.get(host.id)?.allowRepairs();
    return this.guard(host);
  }

  /** Watches the host's files only while the record says something about them. */
  follow(host: Host): boolean {
    const matters = host.record.made.length > 0 || host.hasRemovals;
    this.watches.get(host.id)?.follow(matters ? host.location.files : []);
    return matters;
  }

  private async guard(host: Host): Promise<boolean> {
    const running = await this.context.processesOf(host.id);
    this.watches.get(host.id)?.awaitQuit(running);
    // With the host gone, an entry that comes back was put there by the person.
    if (running.length === 0) await attempt(() => host.settleRemovals());
    this.follow(host);
    return running.length > 0;
  }

  private async look(host: Host, occasion: Occasion | 'start'): Promise<void> {
    // A config that cannot be read or written is left alone; the host's state names the cause.
    const outcome = await attempt(async () => this.follow(host) && this.repair(host, occasion));
    const isRoutine = outcome.ok && !outcome.value && (occasion === 'start' || HOSTS[host.id].holdsState);
    if (!isRoutine) this.context.changed();
  }

  /** Resolves with whether anything was amiss. */
  private async repair(host: Host, occasion: Occasion | 'start'): Promise<boolean> {
    const rewritten = occasion === 'rewritten';
    const need = await host.run('repairNeeded');
    if (need && (!rewritten || this.watches.get(host.id)?.mayRepair())) {
      const repaired = await host.run('repair');
      if (repaired && need === 'restore')
        this.context.report({ kind: 'host-repaired', host: HOSTS[host.id].name });
    }
    if (need || (!rewritten && host.hasRemovals)) await this.guard(host);
    return need !== undefined;
  }
}
