import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import type { HostConnections } from '../hosts/host-connections.ts';
import { DEFAULT_INSTANCE_NAME, instanceFolder } from '../store/profile.ts';
import type { InstanceRecord } from '../store/settings.ts';
import { mutex } from '../store/mutex.ts';
import type { Endpoint, Target } from '../upstream/address.ts';
import { LIST_METHODS, type ReadMethod } from '../wire/protocol.ts';
import { keychainAccount } from './access.ts';
import { checkTarget, targetOf } from './check.ts';
import { instanceError, instanceUnknown } from '../store/instance-error.ts';
import { Instance } from './instance.ts';
import type { Services } from './services.ts';

const DEMO = { name: 'trackily-demo', url: 'http://demo.localhost/mcp', demo: true };
export const INSTANCE_NAME = /^[a-z\d][\w-]{0,39}$/i;

/** The person's instances. Edits run one at a time, and leave nothing half stored. */
export class Instances {
  private readonly byId = new Map<string, Instance>();
  private readonly exclusive = mutex();

  constructor(
    private readonly services: Services,
    private readonly hosts: HostConnections,
  ) {
    for (const record of services.settings.instances)
      this.byId.set(record.id, new Instance(record, false, services));
  }

  all(): Instance[] {
    return [...this.byId.values()];
  }

  named(name: string): Instance | undefined {
    return this.all().find((instance) => instance.name.toLowerCase() === name.toLowerCase());
  }

  get(id: string): Instance {
    const instance = this.byId.get(id);
    if (!instance) throw instanceUnknown();
    return instance;
  }

  /** `wanted`, or the first of `wanted-2`, `wanted-3`… that no instance has. */
  freeName(wanted = DEFAULT_INSTANCE_NAME): string {
    let name = wanted;
    for (let count = 2; this.named(name); count++) name = `${wanted.slice(0, 36)}-${count}`;
    return name;
  }

  async add({ token, ...endpoint }: Target, typedName: string | undefined): Promise<Instance> {
    const { profile, keychain, network } = this.services.platform;
    const chooseName = (): string => this.checkedName(typedName?.trim() || this.freeName());
    chooseName();
    const { server, list } = await checkTarget({ ...endpoint, token }, network);
    return this.edit(async () => {
      const record = { id: randomBytes(8).toString('hex'), name: chooseName(), ...endpoint };
      await keychain.set(keychainAccount(profile, record), token);
      const instance = new Instance(record, true, this.services);
      instance.redactor.keep(token);
      instance.saved.saveDescription(server);
      return this.admit(instance, instance.rulebook.accept(list));
    });
  }

  addDemo(): Promise<Instance> {
    return this.edit(async () => {
      const existing = this.all().find(({ record }) => record.demo);
      if (existing) return existing;
      const instance = new Instance(
        { ...DEMO, id: randomBytes(8).toString('hex'), name: this.freeName(DEMO.name) },
        true,
        this.services,
      );
      return this.admit(
        instance,
        instance.catalogue.refresh().then((list) => instance.rulebook.accept(list)),
      );
    });
  }

  rename(id: string, typedName: string): Promise<void> {
    return this.edit(async () => {
      const instance = this.get(id);
      const [before, name] = [instance.name, this.checkedName(typedName.trim(), instance)];
      await this.hosts.renameInstance(before, name);
      await this.update(instance, { name }).catch(async (error: unknown) => {
        await this.hosts.renameInstance(name, before);
        throw error;
      });
      await instance.replies.remove(before);
      instance.toolsMayDiffer();
    });
  }

  async replaceToken(
    id: string,
    typed: Omit<Endpoint, 'url'> & { token: string },
  ): Promise<{ gained: string[]; lost: string[] }> {
    const { profile, keychain, network } = this.services.platform;
    const instance = this.get(id);
    const { record } = instance;
    if (record.demo) throw instanceError('demo-has-no-token', (say) => say.demoHasNoToken);
    const { token, allowHttp, pin } = targetOf({
      address: record.url,
      token: typed.token,
      allowHttp: typed.allowHttp ?? record.allowHttp,
      pin: typed.pin ?? record.pin,
    });
    const { list } = await checkTarget({ url: record.url, token, allowHttp, pin }, network);
    return this.edit(async () => {
      const before = new Set(this.get(id).catalogue.known?.tools.keys());
      await keychain.set(keychainAccount(profile, record), token);
      await this.update(instance, { allowHttp, pin });
      instance.tokenReplaced();
      await this.fetchLists(instance);
      return {
        gained: [...list.tools.keys()].filter((name) => !before.has(name)),
        lost: [...before].filter((name) => !list.tools.has(name)),
      };
    });
  }

  /** The keychain goes first: if it is locked, the instance stays, and its token is not left behind unseen. */
  remove(id: string): Promise<void> {
    return this.edit(async () => {
      const instance = this.get(id);
      await this.forgetToken(instance.record);
      await this.hosts.removeInstance(instance.name);
      await this.services.settings.setInstances(
        this.services.settings.instances.filter((record) => record.id !== id),
      );
      this.byId.delete(id);
      this.services.watches.detach(id);
      await this.erase(instance);
    });
  }

  private async admit(instance: Instance, prepared: Promise<void>): Promise<Instance> {
    try {
      await prepared;
      await this.services.settings.setInstances([...this.services.settings.instances, instance.record]);
    } catch (error) {
      await Promise.allSettled([this.forgetToken(instance.record), this.erase(instance)]);
      throw error;
    }
    this.byId.set(instance.id, instance);
    instance.start();
    await this.fetchLists(instance);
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
    await instance.replies.save();
  }

  private async update(instance: Instance, changes: Partial<InstanceRecord>): Promise<void> {
    const { settings } = this.services;
    const record = { ...instance.record, ...changes };
    await settings.setInstances(settings.instances.map((each) => (each.id === record.id ? record : each)));
    instance.record = record;
  }

  private async forgetToken(record: InstanceRecord): Promise<void> {
    const { profile, keychain } = this.services.platform;
    if (!record.demo) await keychain.delete(keychainAccount(profile, record));
  }

  private async erase(instance: Instance): Promise<void> {
    const { profile } = this.services.platform;
    await instance.close();
    await rm(instanceFolder(profile, instance.id), { recursive: true, force: true });
    await instance.replies.remove();
  }

  private checkedName(name: string, owner?: Instance): string {
    if (!INSTANCE_NAME.test(name)) throw instanceError('name-invalid', (say) => say.nameInvalid);
    if ((this.named(name) ?? owner) !== owner)
      throw instanceError('name-taken', (say) => say.nameTaken(name));
    return name;
  }

  private edit<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.exclusive(work).finally(() => this.services.changed('state', 'tools', 'hosts'));
  }
}
