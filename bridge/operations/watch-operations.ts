import type { Operations } from '../../common/operations.ts';
import type { WatchOutputs } from '../../common/watch-operations.ts';
import type { AppServices } from './services.ts';

export function watchOperations({ watches }: AppServices): Pick<Operations, keyof WatchOutputs> {
  return {
    'watches.list': () => watches.list(),
    'watches.resources': ({ instanceId }) => watches.resources(instanceId),
    'watches.fields': ({ instanceId, uri }) => watches.fields(instanceId, uri),
    'watches.add': (input) => watches.add(input),
    'watches.mute': ({ watchId, muted }) => watches.mute(watchId, muted),
    'watches.remove': ({ watchId }) => watches.remove(watchId),
  };
}
