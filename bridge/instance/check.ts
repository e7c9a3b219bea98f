import { UserError } from '../../common/user-error.ts';
import { cleanToken, readAddress, type Endpoint, type Target } from '../upstream/address.ts';
import { Catalogue, type ToolList } from '../upstream/catalogue.ts';
import type { ServerDescription } from '../upstream/handshake.ts';
import type { Network } from '../upstream/network.ts';
import { Upstream } from '../upstream/upstream.ts';
import { Redactor } from '../wire/redactor.ts';

export interface Checked {
  server: ServerDescription;
  list: ToolList;
}

/** What the person typed, as a target. A token typed in its own field wins over one in the address. */
export function targetOf(typed: Omit<Endpoint, 'url'> & { address: string; token: string }): Target {
  const { url, token } = readAddress(typed.address);
  const isHttp = url.startsWith('http:');
  const trust = {
    allowHttp: (isHttp && typed.allowHttp) || undefined,
    pin: (!isHttp && typed.pin) || undefined,
  };
  return { url, token: cleanToken(typed.token.trim() || token || ''), ...trust };
}

/** Lists the tools, since neither a health page nor a handshake proves that a token works. Stores nothing. */
export async function checkTarget(target: Target, network: Network): Promise<Checked> {
  const upstream = new Upstream(async () => target, network);
  try {
    const { server } = await upstream.open();
    return { server, list: await new Catalogue(upstream, undefined, () => undefined).refresh() };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const redactor = new Redactor();
    redactor.keep(target.token);
    const { code, text, fingerprint } = error.report;
    throw new UserError(code, redactor.redact(text), { fingerprint });
  } finally {
    await upstream.close();
  }
}
