import type { HostEditResult, HostId } from '../../common/hosts.ts';
import { attempt } from '../../common/user-error.ts';
import type { HostConnections } from '../hosts/host-connections.ts';
import type { Instance } from '../instance/instance.ts';
import type { AppServices } from './services.ts';

export async function setStartAtLogin(
  { platform, settings, changed }: AppServices,
  startAtLogin: boolean,
): Promise<void> {
  await platform.shell.setStartAtLogin(startAtLogin);
  await settings.setPreferences({ startAtLogin });
  changed('state');
}

/** Only the first connection turns on start at login, so that a person who turns it off later is not overruled. */
export function connectStartsAtLogin({ hosts, settings }: AppServices): boolean {
  return !hosts.everConnected() && !settings.preferences.startAtLogin;
}

export async function connectHost(
  services: AppServices,
  host: HostId,
  { record }: Instance,
  options: Parameters<HostConnections['connect']>[2],
): Promise<HostEditResult> {
  const turnsOn = connectStartsAtLogin(services);
  const result = await services.hosts.connect(host, record, options);
  // The entry is made either way, and the preference shows whether this worked.
  if (turnsOn) await attempt(() => setStartAtLogin(services, true));
  services.changed('state');
  return result;
}
