import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Platform } from '../platform.ts';
import { instanceError } from '../store/instance-error.ts';
import type { InstanceRecord } from '../store/instance-list.ts';
import { instanceFolder, isSameFolder } from '../store/profile.ts';
import type { Target } from '../upstream/address.ts';

/** A host may be waiting. */
const SEARCH_MS = 5000;

function profileOf(account: string): string {
  return account.split(' ').slice(2).join(' ');
}

export function isAccountOf(profile: string, account: string): boolean {
  return isSameFolder(profileOf(account), profile);
}

/** With the origin in it, an address edited in the profile cannot draw a secret to another server. */
function itemOf({ id, url }: InstanceRecord, header?: string): string {
  return `${new URL(url).origin} ${header ? `${id}:${header.toLowerCase()}` : id}`;
}

function itemsOf(record: InstanceRecord | undefined): string[] {
  if (!record || record.demo) return [];
  return [undefined, ...(record.headers ?? [])].map((header) => itemOf(record, header));
}

/** Tokens and the values of extra headers, each in a keychain item whose account ends with the profile's path. */
export class Credentials {
  constructor(private readonly platform: Pick<Platform, 'keychain' | 'profile'>) {}

  async read(record: InstanceRecord): Promise<Target> {
    const token = await this.secret(record);
    const headers: [string, string][] = [];
    for (const name of record.headers ?? []) headers.push([name, await this.secret(record, name)]);
    const { url, allowHttp, pin } = record;
    return { url, allowHttp, pin, token, headers: Object.fromEntries(headers) };
  }

  /** The token, or the value of one header. */
  async secret(record: InstanceRecord, header?: string): Promise<string> {
    const { keychain } = this.platform;
    const item = itemOf(record, header);
    const stored = await keychain.get(this.account(item));
    if (stored !== null) return stored;

    const { ours, copiedFrom } = await this.search(record, item);
    const moved = ours ? await keychain.get(ours) : null;
    if (ours && moved !== null) {
      await keychain.set(this.account(item), moved);
      await keychain.delete(ours);
    }
    // Another read may have moved it meanwhile.
    const found = moved ?? (ours ? await keychain.get(this.account(item)) : null);
    if (found !== null) return found;
    if (copiedFrom)
      throw instanceError('profile-copied', (say) => say.profileCopied(copiedFrom, !!record.headers?.length));
    throw instanceError('keychain-locked', (say) =>
      header ? say.headerUnreadable(header) : say.tokenUnreadable,
    );
  }

  async write(record: InstanceRecord, { token, headers = {} }: Target): Promise<void> {
    const { keychain } = this.platform;
    await keychain.set(this.account(itemOf(record)), token);
    for (const [name, value] of Object.entries(headers))
      await keychain.set(this.account(itemOf(record, name)), value);
  }

  /** Stores the secrets of `after`, then runs `commit`. If either fails, those of `before` still work together. */
  async replace(
    before: InstanceRecord,
    after: InstanceRecord,
    target: Target,
    commit: () => Promise<void>,
    signal?: AbortSignal,
  ): Promise<void> {
    // Items are overwritten one by one, and two addresses on one origin share them.
    const mayEndMixed = after.url !== before.url || !!before.headers?.length;
    const earlier = mayEndMixed && (await this.read(before).catch(() => undefined));
    try {
      await this.write(after, target);
      if (earlier) signal?.throwIfAborted();
      await commit();
    } catch (error) {
      if (earlier) await this.write(before, earlier).catch(() => undefined);
      await this.forget(after, before).catch(() => undefined);
      throw error;
    }
  }

  /** Deletes the record's items, except those that `kept` uses too. */
  async forget(record: InstanceRecord, kept?: InstanceRecord): Promise<void> {
    const { keychain } = this.platform;
    for (const item of itemsOf(record).filter((each) => !itemsOf(kept).includes(each))) {
      await keychain.delete(this.account(item));
      const { ours } = await this.search(record, item);
      if (ours) await keychain.delete(ours);
    }
  }

  private account(item: string): string {
    return `${item} ${this.platform.profile}`;
  }

  /** The item under another path: that of this profile before a move or through a link, or that of its original. */
  private async search(
    { id }: InstanceRecord,
    item: string,
  ): Promise<{ ours?: string; copiedFrom?: string }> {
    const { keychain, profile } = this.platform;
    const all = await Promise.race([keychain.accounts(), sleep(SEARCH_MS, [], { ref: false })]).catch(
      () => [],
    );
    const found = all.filter((account) => account.startsWith(`${item} `) && account !== this.account(item));
    const ours = found.find(
      (account) => isAccountOf(profile, account) || !existsSync(instanceFolder(profileOf(account), id)),
    );
    return ours ? { ours } : { copiedFrom: found.map(profileOf)[0] };
  }
}
