import type { HostEditResult, HostId } from '../../common/hosts.ts';
import type { OperationInput } from '../../common/operations.ts';
import { attempt } from '../../common/user-error.ts';
import { targetOf } from '../instance/check.ts';
import type { Instance } from '../instance/instance.ts';
import { INSTANCE_NAME } from '../instance/instances.ts';
import type { AppServices } from './services.ts';

export async function setStartAtLogin(
  { platform, settings, changed }: AppServices,
  startAtLogin: boolean,
): Promise<void> {
  await platform.shell.setStartAtLogin(startAtLogin);
  await settings.setPreferences({ startAtLogin });
  changed('state');
}

export async function connectHost(
  services: AppServices,
  host: HostId,
  name: string,
  options: { revision?: string; replacing?: string },
): Promise<HostEditResult> {
  const isFirst = !(await services.hosts.everConnected());
  const result = await services.hosts.connect(host, name, options);
  // The entry is made either way, and the preference shows whether this worked.
  if (isFirst) await attempt(() => setStartAtLogin(services, true));
  return result;
}

/** The token is safe in the keychain before the entry that holds it is touched. */
export async function importEntry(
  services: AppServices,
  { host, entryName, ...trust }: OperationInput<'hosts.import'>,
): Promise<HostEditResult> {
  const { instances, hosts } = services;
  const target = targetOf({ ...(await hosts.readClearText(host, entryName)), ...trust });
  let instance: Instance | undefined;
  for (const each of instances.all().filter(({ record }) => record.url === target.url)) {
    if ((await each.target().catch(() => undefined))?.token === target.token) instance = each;
  }
  instance ??= await instances.add(
    target,
    instances.freeName(INSTANCE_NAME.test(entryName) ? entryName : undefined),
  );
  return connectHost(services, host, instance.name, { replacing: entryName });
}
