import type { ErrorCode } from '../../common/error-codes.ts';
import type { HostEditResult } from '../../common/hosts.ts';
import type { OperationInput } from '../../common/operations.ts';
import { attempt } from '../../common/user-error.ts';
import { checkTarget, findEndpoint, targetOf } from '../instance/check.ts';
import type { Instance } from '../instance/instance.ts';
import { freeName, isEntryName } from '../instance/names.ts';
import type { Target } from '../upstream/address.ts';
import { connectHost } from './connect-host.ts';
import type { AppServices } from './services.ts';

/** Failures of an instance that the entry's token or headers may cure. */
const CREDENTIAL_FAILURES: ErrorCode[] = [
  'token-rejected',
  'forbidden',
  'sign-in-required',
  'keychain-locked',
  'profile-copied',
];

/** The instance at the entry's address. It keeps its own token, which is the newer one, unless that is refused. */
async function knownInstance(
  { instances, platform: { network } }: AppServices,
  target: Target,
  signal: AbortSignal,
): Promise<Instance | undefined> {
  const { here, twin } = await instances.at(target);
  const known = twin ?? here[0];
  if (!known) return undefined;
  const own = await attempt(async () => checkTarget(await known.target(), network, signal));
  if (!own.ok && CREDENTIAL_FAILURES.includes(own.problem.code)) {
    const { url, allowHttp = target.allowHttp, pin = target.pin } = known.record;
    await instances.setTarget(
      known.id,
      await checkTarget({ ...target, url, allowHttp, pin }, network, signal),
      signal,
    );
  }
  return known;
}

async function instanceFor(
  services: AppServices,
  target: Target,
  entryName: string,
  signal: AbortSignal,
): Promise<Instance> {
  const { instances, platform, settings } = services;
  const known = await knownInstance(services, target, signal);
  if (known) return known;
  const checked = await findEndpoint(target, platform.network, signal);
  const name = freeName(settings.instances.records, isEntryName(entryName) ? entryName : undefined);
  return (await knownInstance(services, checked.target, signal)) ?? instances.add(checked, { name, signal });
}

/** A working token is safe in the keychain before the entry is touched. */
export async function importEntry(
  services: AppServices,
  { host, entryName, token, ...trust }: OperationInput<'hosts.import'>,
  signal: AbortSignal,
): Promise<HostEditResult> {
  const old = await services.hosts.readClearText(host, entryName);
  const headers = Object.entries(old.headers).map(([name, value]) => ({ name, value }));
  const target = targetOf({ address: old.address, token: token ?? old.token, headers, ...trust });
  const instance = await instanceFor(services, target, entryName, signal);
  signal.throwIfAborted();
  return connectHost(services, host, instance, { replacing: entryName });
}
