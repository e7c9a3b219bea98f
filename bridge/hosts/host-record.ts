import { join } from 'node:path';
import * as z from 'zod';
import { HOST_IDS, type HostId } from '../../common/hosts.ts';
import { StoredFile, type DamageListener } from '../store/stored-file.ts';
import { withoutTokens } from './clear-text.ts';

const undo = z.object({
  name: z.string(),
  /** Our entry before the edit, if there was one. */
  entry: z.json().optional(),
  /** The file after the edit, and how to turn that back into the one before. It holds no other entry. */
  digest: z.string(),
  splice: z.object({ offset: z.int(), length: z.int(), content: z.string() }),
  hadBom: z.boolean(),
  hadFile: z.boolean(),
});

const hostRecord = z.object({
  /** The entries that should be in the config. */
  made: z.array(z.string()),
  /** Entries that we took out and that a running host may write back: ours, or imported ones, by their mark. */
  removed: z.array(z.union([z.object({ instance: z.string() }), z.object({ imported: z.string() })])),
  undo: undo.optional(),
});

const content = z.object({
  everConnected: z.boolean(),
  hosts: z.partialRecord(z.enum(HOST_IDS), hostRecord),
});

export type Undo = z.infer<typeof undo>;
export type HostRecord = z.infer<typeof hostRecord>;

/** What we did to each host's config, kept in hosts.json. */
export class HostRecords {
  private readonly file: StoredFile<z.infer<typeof content>>;
  private content: z.infer<typeof content>;

  constructor(profile: string, onDamage: DamageListener) {
    this.file = new StoredFile(join(profile, 'hosts.json'), { schema: content, migrations: [] }, onDamage);
    this.content = this.file.read() ?? { everConnected: false, hosts: {} };
  }

  get everConnected(): boolean {
    return this.content.everConnected;
  }

  of(host: HostId): HostRecord {
    return this.content.hosts[host] ?? { made: [], removed: [] };
  }

  async update(host: HostId, change: Partial<HostRecord>): Promise<void> {
    const record = { ...this.of(host), ...change };
    if (JSON.stringify(record) === JSON.stringify(this.of(host))) return;
    this.content = {
      everConnected: this.everConnected || record.made.length > 0,
      hosts: { ...this.content.hosts, [host]: record },
    };
    await this.file.write(this.content);
  }

  /** Drops any undo that holds the token: a comment beside our entry might. */
  async erase(token: string): Promise<void> {
    for (const host of HOST_IDS) {
      const text = JSON.stringify(this.of(host).undo ?? null);
      if (withoutTokens(text, [token]) !== text) await this.update(host, { undo: undefined });
    }
  }

  /** Notes whether our entry for an instance should be there. */
  want(host: HostId, instance: string, wanted: boolean, change: Partial<HostRecord> = {}): Promise<void> {
    const made = this.of(host).made.filter((name) => name !== instance);
    const removed = this.of(host).removed.filter(
      (gone) => !('instance' in gone && gone.instance === instance),
    );
    if (wanted) made.push(instance);
    else removed.push({ instance });
    return this.update(host, { made, removed, ...change });
  }
}
