import * as tls from 'node:tls';
import { app, session } from 'electron';
import type { Network } from '../bridge/upstream/network.ts';

/** Electron's Node has this function; the Node 20 whose types we use does not. */
const { getCACertificates } = tls as unknown as { getCACertificates(store: 'default' | 'system'): string[] };

const PROXY_SCHEMES: Record<string, string> = {
  PROXY: 'http',
  HTTPS: 'https',
  SOCKS: 'socks4',
  SOCKS5: 'socks5',
};

let settingsLoaded: Promise<void> | undefined;

export const systemNetwork: Network = {
  certificateAuthorities: async () => [
    ...new Set([...getCACertificates('default'), ...getCACertificates('system')]),
  ],

  async proxyFor(url) {
    // Asked the moment that it starts, Chromium can answer "DIRECT" before it has its proxy settings.
    await (settingsLoaded ??= app.whenReady().then(() => session.defaultSession.forceReloadProxyConfig()));
    // The answer lists routes in order of preference: "PROXY proxy:3128; DIRECT".
    const [kind = '', address] = (await session.defaultSession.resolveProxy(url)).split(/[ ;]/);
    const scheme = PROXY_SCHEMES[kind];
    return scheme && `${scheme}://${address}`;
  },
};
