import type { DoctorCheck, DoctorReport } from '../../../common/app-state.ts';
import { attempt } from '../../../common/problem.ts';
import type { SecretStore } from '../../secret-store.ts';
import type { Parts } from '../parts.ts';
import { checkOf, doctorReport, fault, passed } from './findings.ts';
import { hostChecks } from './host-checks.ts';
import { instanceChecks } from './instance-checks.ts';
import { spawnCheck } from './spawn-check.ts';

async function beforeAnyInstance(secrets: SecretStore): Promise<DoctorCheck[]> {
  const read = await attempt(() => secrets.get('doctor'));
  return [
    checkOf(
      'keychain',
      [],
      read.ok ? passed((say) => say.keychainAnswers) : fault(read.problem.code, read.problem.text),
    ),
    checkOf(
      'address',
      [],
      fault('no-instance', (say) => say.noInstance),
    ),
  ];
}

/** Checks each link between the hosts and Trackily. Changes nothing. */
export async function runDoctor({ instances, hosts, settings, surroundings }: Parts): Promise<DoctorReport> {
  const all = instances.all();
  const inUse = all.some(({ attendees }) => attendees.size > 0);
  const app = settings.preferences.paused
    ? fault('paused', (say) => say.paused)
    : passed((say) => say.running);
  const [ofHosts, ...ofInstances] = await Promise.all([
    hostChecks(hosts, all, spawnCheck),
    ...(all.length === 0 ? [beforeAnyInstance(surroundings.secrets)] : []),
    ...all.map((instance) => instanceChecks(instance, surroundings.network)),
  ]);
  // A host that was set up by hand has no entry that we know of, so a live client counts too.
  const unused =
    all.length > 0 && !inUse && ofHosts.length > 0 && ofHosts.every(({ status }) => status === 'skipped');
  const noHost = unused
    ? [
        checkOf(
          'host-entry',
          [],
          fault('no-host', (say) => say.noHost),
        ),
      ]
    : [];
  return doctorReport([checkOf('app', [], app), ...ofInstances.flat(), ...ofHosts, ...noHost]);
}
