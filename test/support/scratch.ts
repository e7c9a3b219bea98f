import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** An empty folder that is removed when the current test ends. */
export function scratchFolder(prefix = 'trackily-') {
  // Watching a short Windows path, such as RUNNER~1, aborts some releases of Node.
  const folder = mkdtempSync(join(realpathSync.native(tmpdir()), prefix));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
