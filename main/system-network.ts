import { app, session } from 'electron';
import type { Network } from '../bridge/upstream/network.ts';
import { readAuthorities } from './certificates.ts';

const PROXY_SCHEMES: Record<string, string> = {
  PROXY: 'http',
  HTTPS: 'https',
  SOCKS: 'socks4',
  SOCKS5: 'socks5',
};

let authorities: Promise<string[]> | undefined;
let settingsLoaded: Promise<void> | undefined;

export const systemNetwork: Network = {
  certificateAuthorities: () => (authorities ??= readAuthorities()),

  async proxyFor(url) {
    // Asked the moment that it starts, Chromium can answer "DIRECT" before it has its proxy settings.
    await (settingsLoaded ??= app.whenReady().then(() => session.defaultSession.forceReloadProxyConfig()));
    // The answer lists routes in order of preference: "PROXY proxy:3128; DIRECT".
    const [kind = '', address] = (await session.defaultSession.resolveProxy(url)).split(/[ ;]/);
    const scheme = PROXY_SCHEMES[kind];
    return scheme && `${scheme}://${address}`;
  },
};
