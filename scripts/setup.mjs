// What the setup-* scripts share.
import { homedir } from 'node:os';
import { join } from 'node:path';

export const CACHE = join(homedir(), '.cache', 'trackily-bridge');

/** Prints the sentence that `install` returns, or its error without a stack. */
export function runSetup(install) {
  try {
    console.log(install());
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
