import { BlockList, isIP } from 'node:net';
import { upstreamError } from './upstream-error.ts';

/** Where an instance is, and what the person agreed to about reaching it. */
export interface Endpoint {
  url: string;
  allowHttp?: boolean;
  /** The SHA-256 fingerprint of the only certificate to accept. */
  pin?: string;
}

export interface Target extends Endpoint {
  token: string;
  /** For whatever stands in front of Trackily. Their values are as secret as the token. */
  headers?: Record<string, string>;
}

function ranges(...subnets: [string, number][]): BlockList {
  const list = new BlockList();
  for (const [network, prefix] of subnets)
    list.addSubnet(network, prefix, isIP(network) === 6 ? 'ipv6' : 'ipv4');
  return list;
}
const LOOPBACK = ranges(['127.0.0.0', 8], ['::1', 128]);
/** 100.64/10 is where Tailscale and its like live. A `.local` name has an fe80:: address beside its others. */
const PRIVATE = ranges(
  ['10.0.0.0', 8],
  ['172.16.0.0', 12],
  ['192.168.0.0', 16],
  ['100.64.0.0', 10],
  ['fc00::', 7],
  ['fe80::', 10],
);

export function reachOf(address: string): 'loopback' | 'private' | 'public' {
  const family = isIP(address) === 6 ? 'ipv6' : 'ipv4';
  if (LOOPBACK.check(address, family)) return 'loopback';
  return PRIVATE.check(address, family) ? 'private' : 'public';
}

export function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

export function isLoopback(url: URL): boolean {
  return url.hostname === 'localhost' || reachOf(bareHost(url)) === 'loopback';
}

const INVISIBLE = /\p{Cf}/gu;
const WRAPPING = new Set('"\'`<>«»“”‘’,;');

/** Drops what comes along when text is copied from a chat, a mail or a config file. */
export function unwrapped(pasted: string): string {
  const characters = [...pasted.replace(INVISIBLE, '')];
  const wanted = (character: string): boolean => !WRAPPING.has(character) && character.trim() !== '';
  return characters
    .slice(Math.max(characters.findIndex(wanted), 0), characters.findLastIndex(wanted) + 1)
    .join('');
}

export function cleanToken(pasted: string): string {
  const token = unwrapped(unwrapped(pasted).replace(/^(?:authorization["']?\s*:\s*["']?)?\s*bearer\s+/i, ''));
  if (token === '') throw upstreamError('token-missing', (say) => say.tokenMissing);
  if (!/^[\x21-\x7e]+$/.test(token)) throw upstreamError('token-invalid', (say) => say.tokenInvalid);
  return token;
}

/** An address as people type it, made whole, and the token if the address carried one. */
export function readAddress(typed: string): { url: string; token?: string } {
  const text = unwrapped(typed);
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(text);
  const url = /\s|^https?[:/]+$|^tly_/i.test(text)
    ? null
    : URL.parse(hasScheme ? text : `https://${text.replace(/^\/\//, '')}`);
  if (!url || !/^https?:$/.test(url.protocol) || /^https?$/.test(url.hostname)) {
    throw upstreamError('address-invalid', (say) => say.addressInvalid);
  }
  if (url.username || url.password) throw upstreamError('address-invalid', (say) => say.addressHasLogin);
  const origin =
    !hasScheme && isLoopback(url) ? new URL(`http://${text.replace(/^\/\//, '')}`).origin : url.origin;
  const token = url.searchParams.get('token') || undefined;
  return { url: origin + url.pathname + queryWithoutToken(url), token };
}

/** Not through `searchParams`, which would spell the other parameters differently. */
export function queryWithoutToken({ search }: URL): string {
  const kept = search
    .slice(1)
    .split('&')
    .filter((parameter) => parameter !== '' && !new URLSearchParams(parameter).has('token'));
  return kept.length > 0 ? `?${kept.join('&')}` : '';
}

/** The address itself, then `/mcp` under each of its folders, deepest first: Trackily may sit under a prefix. */
export function formsOf(url: string): string[] {
  const { origin, pathname, search } = new URL(url);
  const segments = pathname.split('/').filter(Boolean);
  const page = segments.findIndex((segment) => /^(?:mcp|admin|login)$|\.(?:php|html?)$/i.test(segment));
  const forms = [url];
  for (let depth = page === -1 ? segments.length : page; depth >= 0; depth--)
    forms.push([origin, ...segments.slice(0, depth), 'mcp'].join('/') + search);
  return [...new Set(forms)];
}

export function isSameAddress(one: string, other: string): boolean {
  const withoutSlash = (url: string): string => url.replace(/^([^?]*?)\/(?=\?|$)/, '$1');
  return withoutSlash(one) === withoutSlash(other);
}
