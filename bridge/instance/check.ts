import type { ErrorCode } from '../../common/error-codes.ts';
import type { OperationInput } from '../../common/operations.ts';
import { UserError } from '../../common/user-error.ts';
import { cleanToken, formsOf, readAddress, type Target } from '../upstream/address.ts';
import { Catalogue, type ToolList } from '../upstream/catalogue.ts';
import { cleanHeaderNames, cleanHeaderValue } from '../upstream/extra-headers.ts';
import type { ServerDescription } from '../upstream/handshake.ts';
import type { Network } from '../upstream/network.ts';
import { Upstream } from '../upstream/upstream.ts';

export interface Checked {
  target: Target;
  server: ServerDescription;
  list: ToolList;
}

export type TypedTarget = Pick<
  OperationInput<'instances.add'>,
  'address' | 'token' | 'headers' | 'allowHttp' | 'pin'
>;

/** Failures that say nothing of what else the origin serves. */
const ELSEWHERE: ErrorCode[] = ['sign-in-required', 'redirected', 'not-trackily'];
/** Failures that may be those of one path only, the most telling first. */
const OF_ONE_PATH: ErrorCode[] = [
  'token-rejected',
  'protocol-refused',
  'password-required',
  'rate-limited',
  'server-error',
  'forbidden',
  'connection-lost',
  ...ELSEWHERE,
];

/** What the person typed, as a target. A token typed in its own field wins over one in the address. */
export function targetOf(typed: TypedTarget): Target {
  const { url, token } = readAddress(typed.address);
  const isHttp = url.startsWith('http:');
  const cleanedToken = cleanToken(typed.token.trim() || token || '');
  const given = typed.headers ?? [];
  const headers = cleanHeaderNames(given.map(({ name }) => name)).map((name, position) => [
    name,
    cleanHeaderValue(name, given[position]?.value ?? ''),
  ]);
  return {
    url,
    token: cleanedToken,
    headers: headers.length > 0 ? Object.fromEntries(headers) : undefined,
    allowHttp: (isHttp && typed.allowHttp) || undefined,
    pin: (!isHttp && typed.pin) || undefined,
  };
}

/** Lists the tools, since neither a health page nor a handshake proves that a token works. Stores nothing. */
export async function checkTarget(target: Target, network: Network, signal?: AbortSignal): Promise<Checked> {
  signal?.throwIfAborted();
  const upstream = new Upstream(async () => target, network);
  const hangUp = (): void => void upstream.close();
  signal?.addEventListener('abort', hangUp);
  try {
    const { server } = await upstream.open();
    return { target, server, list: await new Catalogue(upstream, undefined, () => undefined).refresh() };
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  } finally {
    signal?.removeEventListener('abort', hangUp);
    await upstream.close();
  }
}

/** Checks the address as typed, then in the forms that Trackily uses. The result's target is the one that works. */
export async function findEndpoint(target: Target, network: Network, signal?: AbortSignal): Promise<Checked> {
  const failures: UserError[] = [];
  const rank = ({ report }: UserError): number => OF_ONE_PATH.indexOf(report.code);
  for (const url of formsOf(target.url)) {
    try {
      return await checkTarget({ ...target, url }, network, signal);
    } catch (error) {
      if (!(error instanceof UserError) || rank(error) === -1) throw error;
      // A typed endpoint that is there, and failing, must not be traded for another tracker on the same origin.
      const isTypedEndpoint = url === target.url && /mcp/i.test(new URL(url).pathname);
      if (isTypedEndpoint && !ELSEWHERE.includes(error.report.code)) throw error;
      failures.push(error);
    }
  }
  // What was typed may be any page, so its failure counts only if no other form has more to say.
  const [typed, ...others] = failures;
  const [best] = others.toSorted((a, b) => rank(a) - rank(b));
  throw best && best.report.code !== 'not-trackily' ? best : typed;
}
