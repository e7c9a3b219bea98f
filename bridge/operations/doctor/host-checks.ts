import type { DoctorCheck } from '../../../common/app-state.ts';
import type { HostState } from '../../../common/hosts.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { attempt } from '../../../common/user-error.ts';
import type { HostConnections } from '../../hosts/host-connections.ts';
import type { LaunchCommand } from '../../hosts/launcher-copy.ts';
import { checkOf, fault, passed, skipped, type Finding } from './findings.ts';

async function entryChecks(
  hosts: HostConnections,
  host: HostState,
  name: string,
  tryEntry: (entry: LaunchCommand) => Promise<Finding>,
): Promise<DoctorCheck[]> {
  const about = [host.name, name];
  const only = (finding: Finding): DoctorCheck[] => [checkOf('host-entry', about, finding)];
  const state = host.entries[name];
  if (state === 'absent')
    return host.detected ? only(skipped(host.problem ?? ((say) => say.notConnected(host.id)))) : [];
  const entry = await attempt(() => hosts.readEntry(host.id, name));
  if (!entry.ok) return only(fault(entry.problem.code, entry.problem.text));
  if (!entry.value)
    return only(fault('host-entry-missing', host.problem ?? ((say) => say.entryMissing(host.configPath))));
  // Its command is not ours any more, so it is not run.
  if (state === 'outdated')
    return only(fault('host-entry-outdated', (say) => say.entryOutdated(host.configPath)));
  return [
    ...only(passed((say) => say.entryRight(host.configPath))),
    checkOf('spawn', about, await tryEntry(entry.value)),
  ];
}

/** Each host's entry for each instance, and the entries that go around the gate. */
export async function hostChecks<Instance extends { name: string }>(
  hosts: HostConnections,
  instances: readonly Instance[],
  tryEntry: (entry: LaunchCommand, instance: Instance) => Promise<Finding>,
): Promise<DoctorCheck[]> {
  const checks = (await hosts.list(instances.map(({ name }) => name))).flatMap((host) => [
    ...instances.map((instance) =>
      entryChecks(hosts, host, instance.name, (entry) => tryEntry(entry, instance)),
    ),
    ...host.clearTextEntries.map(async ({ entryName }) =>
      checkOf(
        'host-entry',
        [host.name],
        fault('host-entry-clear-text', (say) => say.clearText(visibleText(entryName))),
      ),
    ),
  ]);
  return (await Promise.all(checks)).flat();
}
