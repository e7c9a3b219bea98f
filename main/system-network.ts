import { setImmediate as nextTurn } from 'node:timers/promises';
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
let lastLookup: Promise<unknown> = Promise.resolve();

async function findProxy(url: string): Promise<string | undefined> {
  // Asked the moment that it starts, Chromium can answer "DIRECT" before it has its proxy settings.
  await (settingsLoaded ??= app.whenReady().then(() => session.defaultSession.forceReloadProxyConfig()));
  // The answer lists routes in order of preference: "PROXY proxy:3128; DIRECT".
  const [kind = '', address] = (await session.defaultSession.resolveProxy(url)).split(/[ ;]/);
  const scheme = PROXY_SCHEMES[kind];
  return scheme && `${scheme}://${address}`;
}

/** Work that holds this thread waits for this, or the connections that are being opened would wait for that work. */
export async function proxyFound(): Promise<void> {
  await Promise.allSettled([lastLookup, app.whenReady()]);
  await nextTurn();
}

export const systemNetwork: Network = {
  certificateAuthorities: () => (authorities ??= readAuthorities()),
  proxyFor: (url) => (lastLookup = findProxy(url)),
};
