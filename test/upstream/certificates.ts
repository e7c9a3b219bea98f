import { execFileSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/scratch.ts';

/** A new certificate, signed by `issuer` or by itself. With `days: 0` it expires within the second. One that `renews` another has its key. */
export function makeCertificate({
  names = 'IP:127.0.0.1',
  issuer = undefined,
  isAuthority = false,
  days = 2,
  renews = undefined,
} = {}) {
  const cwd = scratchFolder();
  const openssl = (command: string) => execFileSync('openssl', command.split(' '), { cwd, stdio: 'pipe' });
  writeFileSync(
    join(cwd, 'extensions'),
    isAuthority ? 'basicConstraints=CA:TRUE' : `subjectAltName=${names}`,
  );
  writeFileSync(join(cwd, 'issuer'), issuer ? issuer.cert + issuer.key : '');
  if (renews) writeFileSync(join(cwd, 'key'), renews.key);
  else openssl('ecparam -name prime256v1 -genkey -noout -out key');
  openssl(
    `req -new -key key -subj /CN=${isAuthority ? (issuer ? 'intermediate' : 'authority') : 'tracker'} -out request`,
  );
  const signer = issuer ? '-CA issuer -set_serial 1' : '-signkey key';
  openssl(`x509 -req -sha256 -in request ${signer} -days ${days} -extfile extensions -out cert`);
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name), 'utf8'));
  return { key, cert, fingerprint: new X509Certificate(cert).fingerprint256 };
}
