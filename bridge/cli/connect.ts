import type { InstanceState } from '../../common/app-state.ts';
import { HOST_IDS, type HostEditResult } from '../../common/hosts.ts';
import { attempt } from '../../common/user-error.ts';
import { HOSTS } from '../hosts/known-hosts.ts';
import { askApp } from './app-link.ts';
import { cliError, language, words } from './words.ts';

const OUTCOMES = {
  connect: { changed: words.connected, unchanged: words.alreadyConnected },
  disconnect: { changed: words.disconnected, unchanged: words.notConnected },
};

function chosen(instances: InstanceState[], wanted: string | undefined): InstanceState[] {
  if (instances.length === 0) throw cliError('no-instance', (say) => say.noInstance);
  if (wanted === undefined) return instances;
  const instance = instances.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (instance) return [instance];
  const names = instances.map(({ name }) => name).join(', ');
  throw cliError('instance-unknown', (say) => say.noSuchInstance(wanted, names));
}

/** Connects or disconnects each instance. One that fails does not stop the others. */
export async function editHost(
  profile: string,
  edit: keyof typeof OUTCOMES,
  typedHost: string,
  instanceName: string | undefined,
): Promise<number> {
  const host = HOST_IDS.find((id) => id === typedHost.toLowerCase().replace(' ', '-'));
  if (!host) throw cliError('usage', (say) => say.unknownHost(HOST_IDS.join(', ')));
  const hostName = HOSTS[host].name;
  const before = await askApp(profile, 'state', {});
  const instances = chosen(before.instances, instanceName);

  const edits: HostEditResult[] = [];
  for (const { id, name } of instances) {
    const result = await attempt(() => askApp(profile, `hosts.${edit}`, { host, instanceId: id }));
    if (result.ok) {
      const { changed, configPath } = result.value;
      console.log(OUTCOMES[edit][changed ? 'changed' : 'unchanged'](name, hostName, configPath));
      edits.push(result.value);
    } else console.error(result.problem.text[language]);
  }

  if (edits.some(({ changed, hostRunning }) => changed && hostRunning))
    console.log(words.restartHost(hostName));
  const { preferences } = await askApp(profile, 'state', {});
  if (preferences.startAtLogin && !before.preferences.startAtLogin) console.log(words.startsAtLogin);
  const hosts = await askApp(profile, 'hosts.list', {});
  for (const { entryName } of hosts.find(({ id }) => id === host)?.clearTextEntries ?? [])
    console.error(words.clearText(entryName, hostName));
  return edits.length === instances.length ? 0 : 1;
}
