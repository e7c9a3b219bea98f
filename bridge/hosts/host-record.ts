import { join } from 'node:path';
import * as z from 'zod';
import { TOOL_LISTS } from '../../common/host-limits.ts';
import { HOST_IDS, type HostId } from '../../common/hosts.ts';
import { StoredFile, type DamageListener } from '../store/stored-file.ts';
import type { Secret } from '../wire/redactor.ts';
import { withoutSecrets } from './secrets-in-text.ts';

const ourEntry = z.object({
  entryName: z.string(),
  handle: z.string(),
  /** Without it, the entry keeps the choice that it has in the config. */
  tools: z.enum(TOOL_LISTS).optional(),
});

const undo = ourEntry.extend({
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
  made: z.array(ourEntry),
  /** Entries that we took out and that a running host may write back, or that we could not take out (`stuck`). */
  removed: z.array(ourEntry.extend({ stuck: z.boolean().optional() })),
  /** The marks of clear-text entries that we took out, for the same reason. */
  imported: z.array(z.string()),
  /** For each instance, its last edit. */
  undos: z.array(undo),
  /** The variables that said where the config is, in the terminal that last edited it. */
  env: z.record(z.string(), z.string()).optional(),
  /** Where it was before they changed. Entries of ours may still be there. */
  earlierPaths: z.array(z.string()).optional(),
});

const content = z.object({
  everConnected: z.boolean(),
  hosts: z.partialRecord(z.enum(HOST_IDS), hostRecord),
});

const version1 = z.looseObject({
  hosts: z.record(
    z.string(),
    z.object({
      made: z.array(z.string()),
      removed: z.array(z.object({ instance: z.string().optional(), imported: z.string().optional() })),
      undo: z.looseObject({ name: z.string() }).optional(),
    }),
  ),
});

/** An instance's name used to be both its entry's name and its handle. */
function fromVersion1(older: unknown): Record<string, unknown> {
  const { hosts, ...rest } = version1.parse(older);
  const named = (name: string): OurEntry => ({ entryName: name, handle: name });
  const records = Object.entries(hosts).map(([host, { made, removed, undo: last }]) => [
    host,
    {
      made: made.map(named),
      removed: removed.flatMap(({ instance }) => instance ?? []).map(named),
      imported: removed.flatMap(({ imported }) => imported ?? []),
      undos: last ? [{ ...last, ...named(last.name) }] : [],
    },
  ]);
  return { ...rest, hosts: Object.fromEntries(records) };
}

export const NO_EDITS: HostRecord = { made: [], removed: [], imported: [], undos: [] };

/** An instance, as a host's config knows it. */
export type OurEntry = z.infer<typeof ourEntry>;
export type Undo = z.infer<typeof undo>;
export type HostRecord = z.infer<typeof hostRecord>;

/** What we did to each host's config, kept in hosts.json. */
export class HostRecords {
  private readonly file: StoredFile<z.infer<typeof content>>;
  private content: z.infer<typeof content>;

  constructor(profile: string, onDamage: DamageListener) {
    this.file = new StoredFile(
      join(profile, 'hosts.json'),
      { schema: content, migrations: [fromVersion1] },
      onDamage,
    );
    this.content = this.file.read() ?? { everConnected: false, hosts: {} };
  }

  get everConnected(): boolean {
    return this.content.everConnected;
  }

  of(host: HostId): HostRecord {
    return this.content.hosts[host] ?? NO_EDITS;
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

  /** Drops any undo that holds one of the secrets: a comment beside our entry might. */
  erase(host: HostId, secrets: readonly Secret[]): Promise<void> {
    const isClean = (text: string): boolean => withoutSecrets(text, secrets) === text;
    return this.update(host, { undos: this.of(host).undos.filter((each) => isClean(JSON.stringify(each))) });
  }

  /** Notes whether an instance's entry should be there, and how to undo the edit, if it can be. */
  want(
    host: HostId,
    { entryName, handle, tools }: OurEntry,
    state: 'made' | 'removed' | 'stuck',
    last?: Undo,
  ): Promise<void> {
    const record = this.of(host);
    const isOther = (entry: OurEntry): boolean =>
      entry.entryName !== entryName || (state !== 'made' && entry.handle !== handle);
    const [made, removed] = [record.made.filter(isOther), record.removed.filter(isOther)];
    if (state === 'made') made.push({ entryName, handle, tools });
    else removed.push({ entryName, handle, stuck: state === 'stuck' || undefined });
    const undos = [...record.undos.filter((each) => each.handle !== handle), ...(last ? [last] : [])];
    return this.update(host, { made, removed, undos });
  }
}
