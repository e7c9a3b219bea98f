import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { connect as connectTls, createSecureContext, type SecureContext } from 'node:tls';
import { Client } from 'undici';
import { bareHost, reachOf, type Endpoint } from './address.ts';
import { certificateDemand } from './proxy-refusals.ts';
import type { Network } from './network.ts';
import { upstreamError, UpstreamError } from './upstream-error.ts';

const CONNECT_TIMEOUT_MS = 10_000;
/** Keeps a router from forgetting a quiet connection, and reveals one that it has forgotten. */
const TCP_KEEP_ALIVE_MS = 30_000;

/** How a SOCKS proxy answers HTTP. Chromium takes `all_proxy=socks5://…` for an HTTP proxy, so only this tells. */
const NOT_HTTP = /^(?:UND_ERR_SOCKET|ECONNRESET|HPE_|HTTPParserError)/;

const CERTIFICATE_FAULTS: Record<
  string,
  'certificateUnsigned' | 'certificateMisnamed' | 'certificateExpired'
> = {
  DEPTH_ZERO_SELF_SIGNED_CERT: 'certificateUnsigned',
  SELF_SIGNED_CERT_IN_CHAIN: 'certificateUnsigned',
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: 'certificateUnsigned',
  ERR_TLS_CERT_ALTNAME_INVALID: 'certificateMisnamed',
  CERT_HAS_EXPIRED: 'certificateExpired',
};

function causeOf(error: unknown): string {
  const { code, name } = error as NodeJS.ErrnoException;
  return name === 'AbortError' || name === 'TimeoutError' ? 'ETIMEDOUT' : String(code ?? name);
}

/** macOS 15 answers so for an address on the local network, until the person lets the app reach it. */
export function connectionMessage(
  cause: string,
  platform: NodeJS.Platform,
): 'localNetworkRefused' | 'connectionFailed' {
  return cause === 'EHOSTUNREACH' && platform === 'darwin' ? 'localNetworkRefused' : 'connectionFailed';
}

async function ready<Kind extends Socket>(socket: Kind, event: string, signal: AbortSignal): Promise<Kind> {
  try {
    await once(socket, event, { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/** Opens connections to one instance. No byte of a request is written before these checks have passed. */
export class Connector {
  private readonly url: URL;
  private readonly host: string;
  private readonly port: number;
  private context: SecureContext | undefined;
  /** Connections that open together ask the system once. */
  private findingProxy: Promise<string | undefined> | undefined;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly network: Network,
  ) {
    this.url = new URL(endpoint.url);
    this.host = bareHost(this.url);
    this.port = Number(this.url.port || (this.url.protocol === 'https:' ? 443 : 80));
  }

  connect(): Promise<Socket> {
    return (this.url.protocol === 'https:' ? this.secure() : this.plain()).catch((error: unknown) => {
      throw this.explain(error);
    });
  }

  /** Connects only to the addresses that were checked, so a name cannot move in between. */
  private async plain(): Promise<Socket> {
    const signal = AbortSignal.timeout(CONNECT_TIMEOUT_MS);
    const addresses = await lookup(this.host, { all: true });
    const reaches = addresses.map(({ address }) => reachOf(address));
    if (reaches.includes('public'))
      throw upstreamError('http-public', (say) => say.httpPublic(this.url.host));
    if (reaches.includes('private') && !this.endpoint.allowHttp) {
      throw upstreamError('http-needs-consent', (say) => say.httpNeedsConsent(this.url.host));
    }
    return this.direct(signal, (_host, _options, callback) => callback(null, addresses));
  }

  private direct(signal: AbortSignal, resolver?: LookupFunction): Promise<Socket> {
    const keepAlive = { keepAlive: true, keepAliveInitialDelay: TCP_KEEP_ALIVE_MS };
    const options = {
      host: this.host,
      port: this.port,
      noDelay: true,
      autoSelectFamily: true,
      lookup: resolver,
    };
    return ready(connect({ ...options, ...keepAlive }), 'connect', signal);
  }

  private async tunnel(proxy: string, signal: AbortSignal): Promise<Socket> {
    const { origin, host, protocol } = new URL(proxy);
    const refused = (cause: string): UpstreamError =>
      upstreamError('proxy-failed', (say) =>
        NOT_HTTP.test(cause) ? say.proxyNotHttp(host, this.url.hostname) : say.proxyFailed(host, cause),
      );
    if (protocol.startsWith('socks'))
      throw upstreamError('proxy-failed', (say) => say.proxyIsSocks(host, this.url.hostname));
    const client = new Client(origin, { connect: { secureContext: this.context } });
    try {
      const path = `${this.url.hostname}:${this.port}`;
      const { statusCode, socket } = await client.connect({ path, headers: { host: path }, signal });
      if (statusCode === 200) return (socket as Socket).setKeepAlive(true, TCP_KEEP_ALIVE_MS);
      socket.on('error', () => undefined).destroy();
      throw refused(`HTTP ${statusCode}`);
    } catch (error) {
      throw error instanceof UpstreamError ? error : refused(causeOf(error));
    } finally {
      void client.close();
    }
  }

  private async secure(): Promise<Socket> {
    this.context ??= createSecureContext({ ca: await this.network.certificateAuthorities() });
    // Only now: the time that the system takes over its certificates is not the server's.
    const signal = AbortSignal.timeout(CONNECT_TIMEOUT_MS);
    this.findingProxy ??= this.network.proxyFor(this.url.href).finally(() => (this.findingProxy = undefined));
    const proxy = await this.findingProxy;
    const carrier = await (proxy ? this.tunnel(proxy, signal) : this.direct(signal));
    const servername = isIP(this.host) ? undefined : this.host;
    // The verdict is read below instead, because the person needs the fingerprint of a refused certificate.
    const options = { host: this.host, servername, secureContext: this.context, rejectUnauthorized: false };
    const socket = await ready(
      connectTls({ ...options, socket: carrier, ALPNProtocols: ['http/1.1'] }),
      'secureConnect',
      signal,
    );
    // An alert after the handshake leaves the socket open, and its end would then be taken for the cause.
    socket.once('error', () => socket.destroy());
    const fingerprint = socket.getPeerCertificate().fingerprint256;
    const { pin } = this.endpoint;
    if (pin ? sameFingerprint(pin, fingerprint) : socket.authorized) return socket;
    const cause = String(socket.authorizationError);
    socket.destroy();
    const { host } = this.url;
    const message = pin ? 'certificateChanged' : (CERTIFICATE_FAULTS[cause] ?? 'certificateUntrusted');
    throw upstreamError('certificate-untrusted', (say) => say[message](host, cause), { fingerprint });
  }

  private explain(error: unknown): UpstreamError {
    if (error instanceof UpstreamError) return error;
    const { host } = this.url;
    const cause = causeOf(error);
    if (cause === 'ENOTFOUND' || cause === 'EAI_AGAIN')
      return upstreamError('address-not-found', (say) => say.addressNotFound(host));
    if (/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/.test(cause))
      return upstreamError('not-https', (say) => say.notHttps(host));
    return (
      certificateDemand(host, cause) ??
      upstreamError(
        'connection-failed',
        (say) => say[connectionMessage(cause, process.platform)](host, cause),
        {
          retryable: cause !== 'ETIMEDOUT',
        },
      )
    );
  }
}

function sameFingerprint(pinned: string, seen: string | undefined): boolean {
  const digits = (fingerprint: string): string => fingerprint.replace(/[^\da-f]/gi, '').toLowerCase();
  return seen !== undefined && digits(pinned) === digits(seen);
}
