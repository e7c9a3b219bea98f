import type { Operations } from '../../common/operations.ts';
import type { WatchOutputs } from '../../common/watch-operations.ts';
import type { AppServices } from './services.ts';

export function watchOperations({ watches }: AppServices): Pick<Operations, keyof WatchOutputs> {
  return {
    'watches.list': () => watches.list(),
    'watches.resources': ({ instanceId }) => watches.resources(instanceId),
    'watches.fields': ({ instanceId, uri }) => watches.fields(instanceId, uri),
    'watches.kinds': ({ instanceId }) => watches.records(instanceId).kinds(),
    'watches.outline': ({ instanceId, kind }) => watches.records(instanceId).outline(kind),
    'watches.matches': ({ instanceId, ...rule }) => watches.records(instanceId).matches(rule),
    'watches.add': (input) => watches.add(input),
    'watches.edit': ({ watchId, settings }) => watches.edit(watchId, settings),
    'watches.mute': ({ watchId, muted }) => watches.mute(watchId, muted),
    'watches.remove': ({ watchId }) => watches.remove(watchId),
    'watches.restore': ({ watchId }) => watches.restore(watchId),
    'watches.automatic': () => watches.automatic(),
    'watches.muteAutomatic': ({ instanceId, muted }) => watches.muteAutomatic(instanceId, muted),
  };
}
