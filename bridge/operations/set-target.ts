import type { OperationInput, ToolsGainedAndLost } from '../../common/operations.ts';
import { checkTarget, findEndpoint, targetOf, type TypedTarget } from '../instance/check.ts';
import type { Instance } from '../instance/instance.ts';
import { instanceError } from '../store/instance-error.ts';
import { isSameName } from '../store/instance-list.ts';
import { readAddress } from '../upstream/address.ts';
import type { AppServices } from './services.ts';

export async function addInstance(
  { instances, platform }: AppServices,
  { name, allowTwin, ...typed }: OperationInput<'instances.add'>,
  signal: AbortSignal,
): Promise<Instance> {
  const target = targetOf(typed);
  // A name that will be refused is no reason to send the token.
  instances.namesFor(name);
  return instances.add(await findEndpoint(target, platform.network, signal), { name, allowTwin, signal });
}

/** What was agreed to or stored for one origin is never carried to another. The token is always typed again. */
export async function setAddress(
  { instances, platform }: AppServices,
  { instanceId, ...typed }: TypedTarget & { instanceId: string },
  signal: AbortSignal,
): Promise<ToolsGainedAndLost> {
  const { record } = instances.get(instanceId);
  if (record.demo) throw instanceError('demo-has-no-token', (say) => say.demoHasNoToken);
  const { url } = readAddress(typed.address);
  const kept = new URL(url).origin === new URL(record.url).origin ? record : undefined;
  const headers = [];
  for (const { name, value } of typed.headers ?? []) {
    const isKept = value === '' && kept?.headers?.some((each) => isSameName(each, name));
    headers.push({ name, value: isKept ? await instances.credentials.secret(record, name) : value });
  }
  const target = targetOf({
    ...typed,
    headers,
    allowHttp: typed.allowHttp ?? kept?.allowHttp,
    pin: typed.pin ?? kept?.pin,
  });
  const check = url === record.url ? checkTarget : findEndpoint;
  return instances.setTarget(instanceId, await check(target, platform.network, signal), signal);
}

export async function replaceToken(
  services: AppServices,
  typed: OperationInput<'instances.replaceToken'>,
  signal: AbortSignal,
): Promise<ToolsGainedAndLost> {
  const { url, headers = [] } = services.instances.get(typed.instanceId).record;
  const kept = headers.map((name) => ({ name, value: '' }));
  return setAddress(services, { ...typed, address: url, headers: kept }, signal);
}
