import type { AppState } from '../../common/app-state.ts';

import type { Operations } from '../../common/operations.ts';
import { version } from '../../package.json';
import { targetOf } from '../instance/check.ts';
import { instanceState, toolStates } from '../instance/views.ts';
import { historyOperations, lastChange } from './history-operations.ts';
import { connectHost, importEntry, setStartAtLogin } from './connect-host.ts';
import { runDoctor } from './doctor/doctor.ts';
import type { AppServices } from './services.ts';
import { removeEverything } from './remove-everything.ts';
import { watchOperations } from './watch-operations.ts';

function appState(services: AppServices): AppState {
  const { settings, prompts, alerts, instances, grants, missed, language } = services;
  const { paused, ...preferences } = settings.preferences;
  return {
    version,
    language: language(),
    preferences,
    paused,
    waiting: prompts.size,
    grants: grants.list(),
    missed: missed.list(),
    waitingFor: prompts.shown,
    lastChange: lastChange(services),
    mutedUntil: alerts.mutedUntil(),
    instances: instances.all().map(instanceState),
  };
}

/** Everything that the window and the CLI can ask for, written once. */
export function operationsOn(services: AppServices): Operations {
  const { settings, platform, instances, hosts, log, alerts, changed } = services;
  const nameOf = (instanceId: string): string => instances.get(instanceId).name;
  return {
    state: () => appState(services),
    async 'preferences.set'({ startAtLogin, ...others }): Promise<void> {
      if (startAtLogin !== undefined) await setStartAtLogin(services, startAtLogin);
      await settings.setPreferences(others).finally(() => changed('state'));
      if (others.retentionDays !== undefined) await log.prune();
    },
    async pause({ paused }): Promise<void> {
      const saved = settings.setPaused(paused);
      if (paused) {
        services.prompts.dismissAll();
        services.grants.end();
      }
      changed('state');
      await saved;
    },
    doctor: () => runDoctor(services),

    'instances.add': async ({ name, ...typed }) => instanceState(await instances.add(targetOf(typed), name)),
    'instances.addDemo': async () => instanceState(await instances.addDemo()),
    'instances.rename': ({ instanceId, name }) => instances.rename(instanceId, name),
    'instances.replaceToken': ({ instanceId, ...typed }) => instances.replaceToken(instanceId, typed),
    async 'instances.remove'({ instanceId }): Promise<void> {
      await instances.remove(instanceId);
      alerts.forget(instanceId);
      services.grants.end((grant) => grant.instanceId === instanceId);
      services.missed.remove((request) => request.instanceId === instanceId);
    },
    'instances.setMode': ({ instanceId, mode }) => instances.get(instanceId).rulebook.setMode(mode),

    'tools.list': ({ instanceId }) => toolStates(instances.get(instanceId)),
    'tools.setRule'({ instanceId, tools, rule, limit }) {
      const { catalogue, rulebook } = instances.get(instanceId);
      return rulebook.setRule(
        tools.flatMap((name) => catalogue.known?.tools.get(name) ?? []),
        rule,
        limit,
      );
    },
    'tools.setGroupRule': ({ instanceId, group, rule }) =>
      instances.get(instanceId).rulebook.setGroupRule(group, rule),
    'tools.trustPreview': ({ instanceId, tool }) => instances.get(instanceId).rulebook.trustPreview(tool),
    async 'tools.acceptChanges'({ instanceId }): Promise<void> {
      const { catalogue, rulebook } = instances.get(instanceId);
      if (catalogue.known) await rulebook.accept(catalogue.known);
    },

    'hosts.list': () => hosts.list(instances.all().map(({ name }) => name)),
    'hosts.preview': ({ host, instanceId }) => hosts.preview(host, nameOf(instanceId)),
    'hosts.connect': ({ host, instanceId, revision }) =>
      connectHost(services, host, nameOf(instanceId), { revision }),
    'hosts.disconnect': ({ host, instanceId }) => hosts.disconnect(host, nameOf(instanceId)),
    'hosts.undo': ({ host }) => hosts.undo(host),
    'hosts.snippet': ({ instanceId }) => hosts.snippet(nameOf(instanceId)),
    'hosts.import': (input) => importEntry(services, input),

    async 'activity.export'({ filter, format }) {
      const path = await platform.shell.chooseFileToSave(
        `trackily-activity-${new Date().toISOString().slice(0, 10)}.${format}`,
      );
      if (path !== null) await log.export(filter, format, path);
      return path;
    },

    ...watchOperations(services),
    ...historyOperations(services),
    'grants.end': ({ id }) => services.grants.end((grant) => grant.id === id),
    'alerts.list': () => alerts.list(),
    'alerts.mute': ({ muted }) => alerts.mute(muted),

    removeEverything: () => removeEverything(services),
  };
}
