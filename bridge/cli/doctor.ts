import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { DoctorCheck, DoctorReport } from '../../common/app-state.ts';
import { faultCount, reportText } from '../../common/doctor-report.ts';
import { attempt, type ErrorReport } from '../../common/user-error.ts';
import { HostConnections } from '../hosts/host-connections.ts';
import { checkOf, doctorReport, fault, lostListCheck, skipped } from '../operations/doctor/findings.ts';
import { hostChecks } from '../operations/doctor/host-checks.ts';
import { Settings } from '../store/settings.ts';
import type { DamageListener } from '../store/stored-file.ts';
import { askApp } from './app-link.ts';
import { language } from './words.ts';

/** Why the app cannot be had, and what the profile and the hosts' configs show without it. */
async function withoutApp(profile: string, { code, text }: ErrorReport): Promise<DoctorReport> {
  const checks: DoctorCheck[] = [checkOf('app', [], fault(code, text))];
  const needsApp = skipped((say) => say.needsApp);
  const onDamage: DamageListener = (path, keptAt) => {
    // `lostListCheck` reports that one.
    if (basename(path) === 'instances.json') return;
    checks.push(
      checkOf(
        'profile',
        [],
        fault('file-set-aside', (say) => say.setAside(path, keptAt)),
      ),
    );
  };
  const shipped = ['node', 'node.exe'].some((name) => existsSync(join(profile, 'bin', name)));
  const read = await attempt(() => {
    const { instances } = new Settings(profile, onDamage);
    if (instances.lost) checks.push(lostListCheck(instances.lost));
    checks.push(...instances.records.map(({ name }) => checkOf('address', [name], needsApp)));
    const hosts = new HostConnections({
      profile,
      onDamage,
      // Never started, so it copies and repairs nothing.
      installation: { launcherScript: '', simulatorScript: '', node: { path: process.execPath, shipped } },
      report: () => undefined,
      changed: () => undefined,
    });
    return hostChecks(
      hosts,
      instances.records,
      async () => needsApp,
      () => undefined,
    );
  });
  const rest = read.ok ? read.value : [checkOf('profile', [], fault(read.problem.code, read.problem.text))];
  return doctorReport([...checks, ...rest]);
}

export async function printDoctor(profile: string, json: boolean): Promise<number> {
  const asked = await attempt(() => askApp(profile, 'doctor', {}));
  const report = asked.ok ? asked.value : await withoutApp(profile, asked.problem);
  console.log(json ? JSON.stringify(report, null, 2) : reportText(report, language));
  return faultCount(report) > 0 ? 1 : 0;
}
