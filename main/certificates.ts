import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import * as tls from 'node:tls';
import { Worker } from 'node:worker_threads';

/** Electron's Node has this function; the Node 20 whose types we use does not. */
const { getCACertificates } = tls as unknown as { getCACertificates(store: 'default'): string[] };

const READ_SYSTEM_STORE =
  "require('node:worker_threads').parentPort.postMessage(require('node:tls').getCACertificates('system'))";

/** Windows keeps expired copies of intermediates, and OpenSSL prefers a stored one to the valid one that a server sends. */
function unexpired(certificates: string[]): string[] {
  return certificates.filter((pem) => Date.parse(new X509Certificate(pem).validTo) > Date.now());
}

/** On a managed Mac the system's store takes seconds to read, so a thread of its own does it. */
export async function readAuthorities(): Promise<string[]> {
  const [system] = (await once(new Worker(READ_SYSTEM_STORE, { eval: true }), 'message')) as [string[]];
  return [...new Set([...getCACertificates('default'), ...unexpired(system)])];
}
