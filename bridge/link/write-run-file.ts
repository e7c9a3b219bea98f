import { writeAtomically } from '../store/atomic-write.ts';
import { RUN_FILE_VERSION, runFilePath, type RunFiles } from './run-files.ts';

/** Apart from run-files.ts so that the launcher, which only reads, loads no library. */
export function writeRunFile<Name extends keyof RunFiles>(
  profile: string,
  name: Name,
  content: RunFiles[Name],
): Promise<void> {
  const text = JSON.stringify({ version: RUN_FILE_VERSION, ...content });
  return writeAtomically(runFilePath(profile, name), text, { fsync: false });
}
