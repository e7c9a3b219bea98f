import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import type { ToolsGainedAndLost } from '../../common/operations.ts';
import { reportOf } from '../../common/user-error.ts';
import type { HostConnections } from '../hosts/host-connections.ts';
import { writeRunFile } from '../link/write-run-file.ts';
import { instanceError, instanceUnknown } from '../store/instance-error.ts';
import type { InstanceList, InstanceRecord } from '../store/instance-list.ts';
import { mutex } from '../store/mutex.ts';
import { instanceFolder } from '../store/profile.ts';
import { isSameAddress, type Target } from '../upstream/address.ts';
import { secretsOf } from '../upstream/extra-headers.ts';
import { LIST_METHODS, type ReadMethod } from '../wire/protocol.ts';
import type { Secret } from '../wire/redactor.ts';
import type { Checked } from './check.ts';
import { Credentials } from './credentials.ts';
import { Instance } from './instance.ts';
import { freeName, namesFor } from './names.ts';
import type { Services } from './services.ts';

const DEMO = { name: 'trackily-demo', url: 'http://demo.localhost/mcp' };

interface AddOptions {
  name?: string;
  /** The person wants it although another instance has the same address and token. */
  allowTwin?: boolean;
  signal?: AbortSignal;
}

/** The part of a target that is no secret. */
function endpointOf({
  url,
  headers,
  allowHttp,
  pin,
}: Target): Pick<InstanceRecord, 'url' | 'headers' | 'allowHttp' | 'pin'> {
  return { url, headers: headers && Object.keys(headers), allowHttp, pin };
}

/** The person's instances. Edits run one at a time, and leave nothing half stored. */
export class Instances {
  readonly credentials: Credentials;
  private readonly list: InstanceList;
  private readonly byId = new Map<string, Instance>();
  private readonly exclusive = mutex();

  constructor(
    private readonly services: Services,
    private readonly hosts: HostConnections,
  ) {
    this.credentials = new Credentials(services.platform);
    this.list = services.settings.instances;
    this.load();
  }

  async start(): Promise<void> {
    for (const instance of this.all()) instance.start();
    void this.list.keepCopy();
    await this.tellLaunchers();
  }

  all(): Instance[] {
    return [...this.byId.values()];
  }

  get(id: string): Instance {
    const instance = this.byId.get(id);
    if (!instance) throw instanceUnknown();
    return instance;
  }

  /** A launcher gives an id, or a name, which leads for ever to the first instance that had it. */
  reachedBy(idOrName: string): Instance | undefined {
    return this.byId.get(idOrName) ?? this.byId.get(this.list.ownerOf(idOrName) ?? '');
  }

  /** Those at this address, and the one among them that has this token. */
  async at({ url, token }: Target): Promise<{ here: Instance[]; twin?: Instance }> {
    const here = this.all().filter(({ record }) => isSameAddress(record.url, url));
    const tokens = await this.tokensOf(here);
    return { here, twin: here.find((instance) => tokens.get(instance) === token) };
  }

  /** Undefined if the keychain withheld a token that could be this one. */
  async hasToken(token: string): Promise<boolean | undefined> {
    const tokens = await this.tokensOf(this.all());
    if ([...tokens.values()].includes(token)) return true;
    return [...tokens.values()].includes(undefined) ? undefined : false;
  }

  /** Those of the instances that have extra headers, as far as the keychain gives them. */
  async headerSecrets(): Promise<Secret[]> {
    const records = this.list.records.filter(({ headers }) => headers?.length);
    const secrets = records.map((record) => this.credentials.read(record).then(secretsOf, () => []));
    return (await Promise.all(secrets)).flat();
  }

  /** Throws if a new instance cannot have this name. */
  namesFor(typed: string | undefined): Pick<InstanceRecord, 'name' | 'entryName'> {
    const { records } = this.list;
    const firstNames = records.map(({ handle }) => ({ name: handle, entryName: handle }));
    return namesFor(typed?.trim() || freeName([...records, ...firstNames]), records);
  }

  add({ target, server, list }: Checked, { name, allowTwin, signal }: AddOptions): Promise<Instance> {
    return this.edit(async () => {
      const { twin } = await this.at(target);
      if (twin && !allowTwin) throw instanceError('instance-exists', (say) => say.exists(twin.name));
      const instance = this.create(name, endpointOf(target));
      await this.admit(instance, async () => {
        await this.credentials.write(instance.record, target);
        instance.hideSecrets(target);
        instance.saved.saveDescription(server);
        await instance.rulebook.accept(list);
        await this.fetchLists(instance);
        // The keychain may have waited for its password, and the server been slow.
        signal?.throwIfAborted();
      });
      this.eraseHeadersFromBackups(target);
      return instance;
    });
  }

  addDemo(): Promise<Instance> {
    return this.edit(async () => {
      const existing = this.all().find(({ record }) => record.demo);
      if (existing) return existing;
      const demo = this.create(freeName(this.list.records, DEMO.name), { url: DEMO.url, demo: true });
      return this.admit(demo, async () => {
        await demo.rulebook.accept(await demo.catalogue.refresh());
        await this.fetchLists(demo);
      });
    });
  }

  rename(id: string, typedName: string): Promise<void> {
    return this.edit(async () => {
      const instance = this.get(id);
      const before = instance.record;
      const others = this.list.records.filter((record) => record.id !== id);
      const after = { ...before, ...namesFor(typedName, others) };
      await this.hosts.renameInstance(before, after);
      await this.update(instance, after).catch(async (error: unknown) => {
        await this.hosts.renameInstance(after, before);
        throw error;
      });
    });
  }

  /** Gives an instance another address, token or headers. It keeps its id, and so its rules, watches and history. */
  setTarget(id: string, { target, list }: Checked, signal?: AbortSignal): Promise<ToolsGainedAndLost> {
    return this.edit(async () => {
      signal?.throwIfAborted();
      const instance = this.get(id);
      const tools = new Set(instance.catalogue.known?.tools.keys());
      const before = instance.record;
      const after = { ...before, ...endpointOf(target) };
      await this.credentials.replace(before, after, target, () => this.update(instance, after), signal);
      if (after.url !== before.url) {
        this.services.prompts.addressChanged(id);
        this.services.grants.end((grant) => grant.instanceId === id);
      }
      instance.targetReplaced();
      this.eraseHeadersFromBackups(target);
      await this.credentials.forget(before, after);
      // Not awaited: the change is stored, so the person must no longer be offered Cancel.
      void this.fetchLists(instance);
      return {
        gained: [...list.tools.keys()].filter((name) => !tools.has(name)),
        lost: [...tools].filter((name) => !list.tools.has(name)),
      };
    });
  }

  /** The keychain goes first: if it is locked, the instance stays, and its token is not left behind unseen. */
  remove(id: string): Promise<void> {
    return this.edit(async () => {
      const instance = this.get(id);
      await this.credentials.forget(instance.record);
      await this.hosts.removeInstance(instance.record);
      await this.list.save(this.list.records.filter((record) => record.id !== id));
      this.byId.delete(id);
      this.services.watches.detach(id);
      await this.erase(instance);
    });
  }

  /** Brings back the instances of a damaged list. Their tokens, rules and watches never left. */
  restore(): Promise<void> {
    return this.edit(async () => {
      await this.list.restore();
      this.load();
      for (const instance of this.all()) instance.start();
    });
  }

  private async tokensOf(instances: Instance[]): Promise<Map<Instance, string | undefined>> {
    const tokens = new Map<Instance, string | undefined>();
    for (const instance of instances.filter(({ record }) => !record.demo))
      tokens.set(instance, await this.credentials.secret(instance.record).catch(() => undefined));
    return tokens;
  }

  private eraseHeadersFromBackups(target: Target): void {
    if (Object.keys(target.headers ?? {}).length > 0)
      this.hosts.eraseSecrets(secretsOf(target)).catch(console.error);
  }

  private load(): void {
    for (const record of this.list.records)
      this.byId.set(record.id, new Instance(record, false, this.services));
  }

  private create(
    name: string | undefined,
    rest: Omit<InstanceRecord, 'id' | 'name' | 'entryName' | 'handle'>,
  ): Instance {
    const id = randomBytes(8).toString('hex');
    const names = this.namesFor(name);
    const record = { id, ...names, handle: this.list.handleFor(id, names.entryName), ...rest };
    return new Instance(record, true, this.services);
  }

  private async admit(instance: Instance, prepare: () => Promise<void>): Promise<Instance> {
    try {
      await prepare();
      await this.list.save([...this.list.records, instance.record]);
    } catch (error) {
      const forgotten = this.credentials.forget(instance.record).catch(() => undefined);
      await this.erase(instance).catch(() => undefined);
      // A keychain that did not answer would keep the person waiting a second time.
      if (!reportOf(error).code.startsWith('keychain-')) await forgotten;
      throw error;
    }
    this.byId.set(instance.id, instance);
    instance.start();
    return instance;
  }

  /** Fills what is saved, so that the very first connection can be served whatever is down by then. */
  private async fetchLists(instance: Instance): Promise<void> {
    const { upstream, catalogue, saved } = instance;
    const fetches = [...LIST_METHODS].map(async ([method, { list }]) => {
      if (list === 'tools') return catalogue.refresh();
      if (!(await upstream.open()).server.capabilities[list]) return undefined;
      const { result } = await upstream.read(method as ReadMethod, {}, { silenceMs: 10_000 });
      return result && saved.save(method, result);
    });
    await Promise.allSettled(fetches);
    if (!instance.closed.aborted) await instance.replies.save();
  }

  private async update(instance: Instance, record: InstanceRecord): Promise<void> {
    await this.list.save(this.list.records.map((each) => (each.id === record.id ? record : each)));
    instance.record = record;
  }

  private async erase(instance: Instance): Promise<void> {
    const { profile } = this.services.platform;
    await instance.close();
    await rm(instanceFolder(profile, instance.id), { recursive: true, force: true });
    await instance.replies.remove();
  }

  /** For `stdio --instance NAME`. With a full disk, it falls back on the name's first owner. */
  private async tellLaunchers(): Promise<void> {
    const instances = this.list.records.map(({ id, name, entryName, handle }) => ({
      // A name stays with the first instance that had it, for as long as that one exists.
      names: [name, entryName].filter((each) => (this.reachedBy(each)?.id ?? id) === id),
      handle,
    }));
    await writeRunFile(this.services.platform.profile, 'names', { instances }).catch(() => undefined);
  }

  private edit<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.exclusive(() => work().finally(() => this.tellLaunchers())).finally(() => {
      // Each list names its tracker, once there are several.
      for (const instance of this.all()) instance.toolsMayDiffer();
      this.services.changed('state', 'tools', 'hosts');
    });
  }
}
