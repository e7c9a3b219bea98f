import { resolve } from 'node:path';
import type { AppState, InstanceState } from '../../common/app-state.ts';
import type { ToolListChoice } from '../../common/host-limits.ts';
import { HOST_IDS, type HostEditResult } from '../../common/hosts.ts';
import { configMessages } from '../../common/messages/hosts.ts';
import type { HostEnv, OperationInput } from '../../common/operations.ts';
import { attempt } from '../../common/user-error.ts';
import { HOSTS } from '../hosts/known-hosts.ts';
import { answersTo } from '../instance/names.ts';
import { instanceError } from '../store/instance-error.ts';
import { askApp } from './app-link.ts';
import { confirm } from './terminal.ts';
import { cliError, language, words } from './words.ts';

type Edit = 'connect' | 'disconnect';

const OUTCOMES = {
  connect: { changed: words.connected, unchanged: words.alreadyConnected },
  disconnect: { changed: words.disconnected, unchanged: words.notConnected },
};

function chosen({ instances, lostList }: AppState, wanted: string | undefined): InstanceState[] {
  if (lostList) throw instanceError('file-set-aside', (say) => say.listLost(lostList));
  if (instances.length === 0) throw cliError('no-instance', (say) => say.noInstance);
  if (wanted === undefined) return instances;
  const instance = instances.find((each) => answersTo(each, wanted));
  if (instance) return [instance];
  const names = instances.map(({ name }) => name).join(', ');
  throw cliError('instance-unknown', (say) => say.noSuchInstance(wanted, names));
}

/** Claude Code runs in a terminal like this one, so here even an unset variable counts. */
function hostEnv(): HostEnv {
  const { CLAUDE_CONFIG_DIR: claude, XDG_CONFIG_HOME: xdg } = process.env;
  return { CLAUDE_CONFIG_DIR: claude ? resolve(claude) : '', ...(xdg && { XDG_CONFIG_HOME: resolve(xdg) }) };
}

/** Says why it fails, if it does. A clear-text entry in the way is replaced only if the person agrees. */
async function editEntry(
  profile: string,
  edit: Edit,
  input: OperationInput<'hosts.connect'>,
  mayReplace: boolean,
): Promise<HostEditResult | undefined> {
  const result = await attempt(() => askApp(profile, `hosts.${edit}`, input));
  if (result.ok) return result.value;
  const isInTheWay = result.problem.code === 'host-entry-clear-text' && !input.replace;
  if (!isInTheWay || !mayReplace) console.error(result.problem.text[language]);
  if (!isInTheWay) return undefined;
  if (mayReplace || (process.stdin.isTTY && (await confirm(words.askReplace))))
    return editEntry(profile, edit, { ...input, replace: true }, false);
  console.error(words.agreeWith('--replace'));
  return undefined;
}

/** Connects or disconnects each instance. One that fails does not stop the others. */
export async function editHost(
  profile: string,
  edit: Edit,
  typedHost: string,
  {
    instance: wanted,
    replace = false,
    tools,
  }: { instance?: string; replace?: boolean; tools?: ToolListChoice },
): Promise<number> {
  const host = HOST_IDS.find((id) => id === typedHost.toLowerCase().replace(' ', '-'));
  if (!host) throw cliError('usage', (say) => say.unknownHost(HOST_IDS.join(', ')));
  const hostName = HOSTS[host].name;
  const before = await askApp(profile, 'state', {});
  const instances = chosen(before, wanted);

  const edits: HostEditResult[] = [];
  for (const { id, name } of instances) {
    const result = await editEntry(profile, edit, { host, instanceId: id, env: hostEnv(), tools }, replace);
    if (!result) continue;
    console.log(OUTCOMES[edit][result.changed ? 'changed' : 'unchanged'](name, hostName, result.configPath));
    if (result.oldToken) console.log(configMessages[language].oldToken(result.oldToken));
    edits.push(result);
  }

  if (edits.some(({ changed, hostRunning }) => changed && hostRunning))
    console.log(words.restartHost(hostName));
  if (edit === 'connect' && edits.some(({ otherProfiles }) => otherProfiles))
    console.log(configMessages[language].otherProfiles(hostName));
  const { preferences } = await askApp(profile, 'state', {});
  if (preferences.startAtLogin && !before.preferences.startAtLogin) console.log(words.startsAtLogin);
  if (edits.length < instances.length) return 1;
  const hosts = await askApp(profile, 'hosts.list', {});
  for (const { entryName } of hosts.find(({ id }) => id === host)?.clearTextEntries ?? [])
    console.error(words.clearText(entryName, hostName));
  return 0;
}
