import type { DoctorReport } from '../../common/app-state.ts';
import { version } from '../../package.json';
import type { Parts } from './parts.ts';

export async function runDoctor(_parts: Parts): Promise<DoctorReport> {
  return { version, platform: process.platform, checks: [] };
}
