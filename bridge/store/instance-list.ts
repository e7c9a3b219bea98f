import { existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { LostList } from '../../common/app-state.ts';
import { instanceError } from './instance-error.ts';
import { StoredFile, type DamageListener, type FileFormat } from './stored-file.ts';

const NAME = 'instances.json';

const instanceRecord = z.object({
  /** Names a folder, so it is kept to what we generate. */
  id: z.string().regex(/^[\w-]+$/),
  /** As the person typed it. */
  name: z.string(),
  /** The name in hosts' configs, which hosts put in tool names. */
  entryName: z.string(),
  /** What its entries pass as `--instance`. It never changes, and no other instance ever gets it. */
  handle: z.string(),
  url: z.url({ protocol: /^https?$/ }),
  /** The names of its extra headers. Their values are in the keychain. */
  headers: z.array(z.string()).optional(),
  allowHttp: z.boolean().optional(),
  pin: z.string().optional(),
  demo: z.boolean().optional(),
});
export type InstanceRecord = z.infer<typeof instanceRecord>;

const content = z.object({
  instances: z.array(instanceRecord),
  /** The first instance that had each name, even if it has since been renamed or removed. */
  owners: z.array(z.object({ name: z.string(), id: z.string() })),
});
type Content = z.infer<typeof content>;

const version1 = z.object({ instances: z.array(z.looseObject({ id: z.string(), name: z.string() })) });

const FORMAT: FileFormat<Content> = {
  schema: content,
  migrations: [
    (older) => {
      const { instances } = version1.parse(older);
      return {
        instances: instances.map((record) => ({ ...record, entryName: record.name, handle: record.name })),
        owners: instances.map(({ name, id }) => ({ name, id })),
      };
    },
  ],
};

export function isSameName(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/** instances.json, and a copy of it as it last was when whole. */
export class InstanceList {
  /** Set while the file is damaged and nothing has taken its place. */
  lost: LostList | undefined;
  private content: Content;
  private readonly file: StoredFile<Content>;
  private readonly copy: StoredFile<Content>;

  constructor(profile: string, onDamage: DamageListener) {
    this.file = new StoredFile(join(profile, NAME), FORMAT, onDamage);
    this.copy = new StoredFile(join(profile, `${NAME}.last-good`), FORMAT, () => undefined);
    const read = this.file.read();
    this.content = read ?? { instances: [], owners: [] };
    if (!read && this.file.wasLost()) {
      const saved = this.copy.read()?.instances ?? [];
      this.lost = { path: this.file.path, keptAt: this.keptAt(), savedNames: saved.map(({ name }) => name) };
    }
  }

  get records(): readonly InstanceRecord[] {
    return this.content.instances;
  }

  ownerOf(name: string): string | undefined {
    return this.content.owners.find((owner) => isSameName(owner.name, name))?.id;
  }

  /** The entry's name if no launcher can know it as another instance's. A lost list may have held any name. */
  handleFor(id: string, entryName: string): string {
    return this.ownerOf(entryName) || this.file.wasLost() ? `${entryName}-${id.slice(0, 8)}` : entryName;
  }

  async save(instances: readonly InstanceRecord[]): Promise<void> {
    const owners = [...this.content.owners];
    const unsure = this.file.wasLost();
    for (const { id, handle, entryName, name: typed } of instances) {
      for (const name of unsure ? [handle] : [handle, entryName, typed])
        if (!owners.some((owner) => isSameName(owner.name, name))) owners.push({ name, id });
    }
    // The person starts afresh instead of restoring, and the copy is all that is left of the old list.
    if (this.lost?.savedNames.length) await copyFile(this.copy.path, `${this.copy.path}-${Date.now()}`);
    await this.write({ instances: [...instances], owners });
  }

  async restore(): Promise<void> {
    const saved = this.lost && this.copy.read();
    if (!saved) throw instanceError('file-set-aside', (say) => say.nothingToRestore);
    await this.write(saved);
  }

  /** Only a fallback: with a full disk the bridge goes on without it. */
  async keepCopy(): Promise<void> {
    if (this.content.owners.length > 0) await this.copy.write(this.content).catch(() => undefined);
  }

  async settled(): Promise<void> {
    await this.file.settled();
    await this.copy.settled();
  }

  private async write(next: Content): Promise<void> {
    await this.file.write(next);
    [this.content, this.lost] = [next, undefined];
    await this.keepCopy();
  }

  private keptAt(): string {
    const { path } = this.file;
    return existsSync(path) ? path : (this.file.damagedCopies().at(-1) ?? path);
  }
}
