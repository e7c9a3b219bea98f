import { app } from 'electron';
import { keychain } from './keychain.ts';

/** Ends the process, once the engine has stopped. */
export function exit(code = 0): void {
  // An orderly exit waits for every thread, and one that is held by an unlock prompt may never return.
  if (keychain.busy) process.kill(process.pid, 'SIGKILL');
  app.exit(code);
}
