import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { runCli } from '../support/desktop-bridge.ts';
import { startDesktop } from '../support/desktop.ts';
import { startTracker } from '../support/tracker.ts';
import { makeCertificate } from '../upstream/certificates.ts';

test('an expired copy of an intermediate in the system’s store does not fail a server that sends a valid one', async () => {
  const root = makeCertificate({ isAuthority: true });
  const expired = makeCertificate({ isAuthority: true, issuer: root, days: 0 });
  const renewed = makeCertificate({ isAuthority: true, issuer: root, renews: expired });
  const { key, cert } = makeCertificate({ issuer: renewed });
  const [desktop, server] = await Promise.all([
    startDesktop(),
    startTracker({ tls: { key, cert: cert + renewed.cert } }),
    sleep(1000),
  ]);
  desktop.env['SSL_CERT_FILE'] = join(desktop.folder, 'store.pem');
  writeFileSync(desktop.env['SSL_CERT_FILE'], expired.cert + root.cert);
  expect(await runCli(desktop, ['add', server.url], server.token)).toMatchObject({ code: 0, stderr: '' });
});
