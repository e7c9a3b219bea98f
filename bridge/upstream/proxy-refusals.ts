import { upstreamError, type UpstreamError } from './upstream-error.ts';

// What stands in front of Trackily refuses in its own ways, none of which is the token's fault.

const SIGN_IN_PAGE =
  /cloudflareaccess\.com|\b(?:log-?in|sign[-_]?in|connexion|sso|saml|o?auth2?|authorize)\b/i;
/** How nginx says it, with HTTP 400. */
const CERTIFICATE_PAGE = /No required SSL certificate|SSL certificate error/;
const PAGE_START_BYTES = 2048;

export function redirectError(
  server: { host: string; quote(said: string): string },
  status: number,
  next: URL,
): UpstreamError {
  // The query is left out: a sign-in page's holds a session.
  const [host, target] = [server.host, server.quote(next.origin) + server.quote(next.pathname)];
  const facts = { delivered: status === 302 || status === 303 };
  return SIGN_IN_PAGE.test(target)
    ? upstreamError('sign-in-required', (say) => say.signInPage(host, target), facts)
    : upstreamError('redirected', (say) => say.redirected(host, target), facts);
}

/** From a TLS alert, which ends the handshake before the server reads any request. */
export function certificateDemand(host: string, code = ''): UpstreamError | undefined {
  if (/CERTIFICATE_REQUIRED|ALERT_BAD_CERTIFICATE/.test(code))
    return upstreamError('client-certificate-required', (say) => say.clientCertificate(host));
  // TLS 1.2 has no alert of its own for it.
  if (/ALERT_HANDSHAKE_FAILURE/.test(code))
    return upstreamError('client-certificate-required', (say) => say.clientCertificateLikely(host));
  return undefined;
}

/** For an answer that holds no JSON-RPC reply. */
export function proxyRefusal(
  host: string,
  { status, headers, body }: { status: number; headers: Record<string, unknown>; body: Buffer },
): UpstreamError | undefined {
  if (status < 400 || status >= 500) return undefined;
  const challenge = String(headers['www-authenticate'] ?? '');
  const page = body.toString('latin1', 0, PAGE_START_BYTES);
  if (CERTIFICATE_PAGE.test(page))
    return upstreamError('client-certificate-required', (say) => say.clientCertificate(host));
  if (status !== 401 && status !== 403) return undefined;
  if (headers['cf-access-domain'] || /cloudflare[ -]access/i.test(challenge + page))
    return upstreamError('sign-in-required', (say) => say.cloudflareAccess(host));
  if (/^(?:basic|digest|negotiate|ntlm)\b/i.test(challenge) && !/\bbearer\b/i.test(challenge))
    return upstreamError('password-required', (say) => say.passwordRequired(host));
  return undefined;
}
