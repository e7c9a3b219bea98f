import type { DoctorCheck, DoctorReport, LostList } from '../../../common/app-state.ts';
import type { ErrorCode } from '../../../common/error-codes.ts';
import { localize, type Localized } from '../../../common/language.ts';
import { doctorMessages } from '../../../common/messages/doctor.ts';
import { instanceMessages } from '../../../common/messages/instances.ts';
import type { ErrorReport } from '../../../common/user-error.ts';
import { version } from '../../../package.json';

type Words = (typeof doctorMessages)['en'];
type Link = keyof Words['links'];
export type Finding = Pick<DoctorCheck, 'status' | 'code' | 'detail'>;
type Text = Localized | ((say: Words) => string);

const localized = (text: Text): Localized =>
  typeof text === 'function' ? localize(doctorMessages, text) : text;

export const passed = (text: Text): Finding => ({ status: 'ok', detail: localized(text) });
export const skipped = (text: Text): Finding => ({ status: 'skipped', detail: localized(text) });
export const fault = (code: ErrorCode, text: Text): Finding => ({
  status: 'fault',
  code,
  detail: localized(text),
});
export const faultOf = ({ code, text }: ErrorReport): Finding => fault(code, text);

/** `about` is the instance, the host, or both. */
export function checkOf(link: Link, about: string[], finding: Finding): DoctorCheck {
  return { link, title: localized((say) => [...about, say.links[link]].join(' · ')), ...finding };
}

export function lostListCheck(lost: LostList): DoctorCheck {
  const text = localize(instanceMessages, (say) => say.listLost(lost));
  return checkOf('profile', [], fault('file-set-aside', text));
}

export function doctorReport(checks: DoctorCheck[]): DoctorReport {
  return { version, platform: process.platform, checks };
}
