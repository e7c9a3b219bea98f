import { execFileSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/scratch.ts';

/** A new certificate, signed by `issuer` or by itself. With `days: 0` it expires within the second. */
export function makeCertificate({
  names = 'IP:127.0.0.1',
  issuer = undefined,
  isAuthority = false,
  days = 2,
} = {}) {
  const cwd = scratchFolder();
  const openssl = (command: string) => execFileSync('openssl', command.split(' '), { cwd, stdio: 'pipe' });
  writeFileSync(
    join(cwd, 'extensions'),
    isAuthority ? 'basicConstraints=CA:TRUE' : `subjectAltName=${names}`,
  );
  writeFileSync(join(cwd, 'issuer'), issuer ? issuer.cert + issuer.key : '');
  openssl('ecparam -name prime256v1 -genkey -noout -out key');
  openssl(`req -new -key key -subj /CN=${isAuthority ? 'authority' : 'tracker'} -out request`);
  const signer = issuer ? '-CA issuer -set_serial 1' : '-signkey key';
  openssl(`x509 -req -sha256 -in request ${signer} -days ${days} -extfile extensions -out cert`);
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name), 'utf8'));
  return { key, cert, fingerprint: new X509Certificate(cert).fingerprint256 };
}
