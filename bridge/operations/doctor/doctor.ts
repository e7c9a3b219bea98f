import type { DoctorCheck, DoctorReport, LostList } from '../../../common/app-state.ts';
import { attempt } from '../../../common/user-error.ts';
import { listSizes } from '../../instance/views.ts';
import type { Keychain } from '../../keychain.ts';
import type { Platform } from '../../platform.ts';
import type { AppServices } from '../services.ts';
import { checkOf, doctorReport, fault, faultOf, lostListCheck, passed } from './findings.ts';
import { hostChecks } from './host-checks.ts';
import { instanceChecks } from './instance-checks.ts';
import { spawnCheck } from './spawn-check.ts';

async function beforeAnyInstance(keychain: Keychain, lost: LostList | undefined): Promise<DoctorCheck[]> {
  const read = await attempt(() => keychain.get('doctor'));
  const answers = read.ok ? passed((say) => say.keychainAnswers) : faultOf(read.problem);
  const noInstance = fault('no-instance', (say) => say.noInstance);
  return [checkOf('keychain', [], answers), lost ? lostListCheck(lost) : checkOf('address', [], noInstance)];
}

async function notificationChecks({ shell }: Platform): Promise<DoctorCheck[]> {
  const cause = await shell.notificationFailure?.();
  if (cause === undefined) return [];
  const refused = fault('notifications-failed', (say) => say.notificationsFailed(cause));
  return [checkOf('notifications', [], refused)];
}

/** Checks each link between the hosts and Trackily. Changes nothing. */
export async function runDoctor({
  instances,
  hosts,
  settings,
  platform,
}: AppServices): Promise<DoctorReport> {
  const all = instances.all();
  const inUse = all.some(({ sessions }) => sessions.size > 0);
  const app = settings.preferences.paused
    ? fault('paused', (say) => say.paused)
    : passed((say) => say.running);
  const [ofHosts, ...ofInstances] = await Promise.all([
    hostChecks(
      hosts,
      settings.instances.records,
      (entry, { id }) => spawnCheck(entry, instances.get(id)),
      ({ id }) => listSizes(instances.get(id)),
    ),
    ...(all.length === 0 ? [beforeAnyInstance(platform.keychain, settings.instances.lost)] : []),
    ...all.map((instance) => instanceChecks(instance, platform.network)),
  ]);
  // A host that was set up by hand has no entry that we know of, so a live client counts too.
  const unused =
    all.length > 0 && !inUse && ofHosts.length > 0 && ofHosts.every(({ status }) => status === 'skipped');
  const noHost = fault('no-host', (say) => say.noHost);
  return doctorReport([
    checkOf('app', [], app),
    ...(await notificationChecks(platform)),
    ...ofInstances.flat(),
    ...ofHosts,
    ...(unused ? [checkOf('host-entry', [], noHost)] : []),
  ]);
}
