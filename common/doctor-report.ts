import type { DoctorReport } from './app-state.ts';
import type { Language } from './language.ts';
import { doctorMessages } from './messages/doctor.ts';

export function faultCount({ checks }: DoctorReport): number {
  return checks.filter(({ status }) => status === 'fault').length;
}

export function verdictOf(report: DoctorReport, language: Language): string {
  const faults = faultCount(report);
  return faults ? doctorMessages[language].faults(faults) : doctorMessages[language].allWell;
}

/** As the terminal prints it and the window copies it. */
export function reportText(report: DoctorReport, language: Language): string {
  const { statuses } = doctorMessages[language];
  const lines = report.checks.map(
    ({ status, title, detail, code }) =>
      `${statuses[status].padEnd(8)} ${title[language]} — ${detail[language]}${code ? ` [${code}]` : ''}`,
  );
  return [
    `Trackily Bridge ${report.version} (${report.platform})`,
    '',
    ...lines,
    '',
    verdictOf(report, language),
  ].join('\n');
}
