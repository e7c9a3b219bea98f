import type { DoctorCheck, InstanceState } from '../../../common/app-state.ts';
import { limitsOfApp, listStyleFor } from '../../../common/host-limits.ts';
import type { HostState } from '../../../common/hosts.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { attempt } from '../../../common/user-error.ts';
import type { HostConnections } from '../../hosts/host-connections.ts';
import type { LaunchCommand } from '../../hosts/launcher-copy.ts';
import type { InstanceRecord } from '../../store/instance-list.ts';
import { checkOf, fault, faultOf, passed, skipped, type Finding } from './findings.ts';

type TryEntry = (entry: LaunchCommand, instance: InstanceRecord) => Promise<Finding>;

/** Undefined while the app is away. */
type SizesOf = (instance: InstanceRecord) => InstanceState['lists'] | undefined;

async function entryChecks(
  hosts: HostConnections,
  host: HostState,
  instance: InstanceRecord,
  tryEntry: TryEntry,
): Promise<DoctorCheck[]> {
  const about = [host.name, instance.name];
  const only = (finding: Finding): DoctorCheck[] => [checkOf('host-entry', about, finding)];
  const state = host.entries[instance.entryName];
  if (state === 'absent') return host.detected ? only(skipped((say) => say.notConnected(host.id))) : [];
  const entry = await attempt(() => hosts.readEntry(host.id, instance));
  if (!entry.ok) return only(faultOf(entry.problem));
  if (!entry.value)
    return only(
      fault('host-entry-missing', host.problem?.text ?? ((say) => say.entryMissing(host.configPath))),
    );
  // Its command is not ours any more, so it is not run.
  if (state === 'outdated')
    return only(fault('host-entry-outdated', (say) => say.entryOutdated(host.configPath)));
  return [
    ...only(passed((say) => say.entryRight(host.configPath))),
    checkOf('spawn', about, await tryEntry(entry.value, instance)),
  ];
}

/** A host's cap is on all its servers together, and `auto` weighs only one tracker. */
function tooManyTools(host: HostState, instances: readonly InstanceRecord[], sizesOf: SizesOf): Finding[] {
  const limits = limitsOfApp(host.name);
  let total = 0;
  for (const instance of instances.filter(({ entryName }) => host.entries[entryName] === 'connected')) {
    const sizes = sizesOf(instance);
    if (!sizes) return [];
    const { full, compact } = sizes;
    const style = listStyleFor(host.toolLists[instance.entryName] ?? 'auto', limits, full.tools);
    total += (style === 'compact' ? compact : full).tools;
  }
  return total > limits.maxTools
    ? [fault('too-many-tools', (say) => say.tooManyTools(total, limits.maxTools, host.id))]
    : [];
}

/** Each host's config, its entry for each instance, and the entries that should not be there. */
export async function hostChecks(
  hosts: HostConnections,
  instances: readonly InstanceRecord[],
  tryEntry: TryEntry,
  sizesOf: SizesOf,
): Promise<DoctorCheck[]> {
  const checks = (await hosts.list(instances)).map(async (host) => {
    const broken = host.problem?.code.startsWith('host-config-') ? host.problem : undefined;
    const faults = [
      ...(broken ? [faultOf(broken)] : []),
      ...tooManyTools(host, instances, sizesOf),
      ...host.leftovers.map((name) =>
        fault('host-entry-left-over', (say) => say.leftOver(name, host.configPath)),
      ),
      ...host.clearTextEntries.map(({ entryName }) =>
        fault('host-entry-clear-text', (say) => say.clearText(visibleText(entryName))),
      ),
    ];
    const entries = broken ? [] : instances.map((instance) => entryChecks(hosts, host, instance, tryEntry));
    return [
      ...(await Promise.all(entries)).flat(),
      ...faults.map((each) => checkOf('host-entry', [host.name], each)),
    ];
  });
  return (await Promise.all(checks)).flat();
}
