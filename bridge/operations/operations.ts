import type { AppState } from '../../common/app-state.ts';
import type { Operations } from '../../common/operations.ts';
import { version } from '../../package.json';
import type { InstanceRecord } from '../store/instance-list.ts';
import { instanceState, toolStates } from '../instance/views.ts';
import { isBridgeTool } from '../tools/tool-names.ts';
import { historyOperations, lastChange } from './history-operations.ts';
import { Checks } from './checks.ts';
import { connectHost, connectStartsAtLogin, setStartAtLogin } from './connect-host.ts';
import { runDoctor } from './doctor/doctor.ts';
import { importEntry } from './import-entry.ts';
import type { AppServices } from './services.ts';
import { removeEverything } from './remove-everything.ts';
import { addInstance, replaceToken, setAddress } from './set-target.ts';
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
    lostList: settings.instances.lost,
    hasUpdateFeed: services.platform.hasUpdateFeed === true,
    connectStartsAtLogin: connectStartsAtLogin(services),
  };
}

/** Everything that the window and the CLI can ask for, written once. */
export function operationsOn(services: AppServices): Operations {
  const { settings, instances, hosts, log, alerts, changed } = services;
  const recordOf = (instanceId: string): InstanceRecord => instances.get(instanceId).record;
  const checks = new Checks();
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

    'instances.add': (input) =>
      checks.run(input.checkId, (signal) => addInstance(services, input, signal)).then(instanceState),
    'instances.addDemo': async () => instanceState(await instances.addDemo()),
    'instances.rename': ({ instanceId, name }) => instances.rename(instanceId, name),
    'instances.replaceToken': (input) =>
      checks.run(input.checkId, (signal) => replaceToken(services, input, signal)),
    'instances.setAddress': (input) =>
      checks.run(input.checkId, (signal) => setAddress(services, input, signal)),
    'instances.cancelCheck': ({ checkId }) => checks.cancel(checkId),
    'instances.restore': () => instances.restore(),
    async 'instances.remove'({ instanceId }): Promise<void> {
      await instances.remove(instanceId);
      alerts.forget(instanceId);
      services.grants.end((grant) => grant.instanceId === instanceId);
      services.missed.remove((request) => request.instanceId === instanceId);
    },
    'instances.setMode': ({ instanceId, mode }) => instances.get(instanceId).rulebook.setMode(mode),

    'tools.list': ({ instanceId }) => toolStates(instances.get(instanceId)),
    async 'tools.setRule'({ instanceId, tools, rule, limit }) {
      const { catalogue, rulebook } = instances.get(instanceId);
      const own = tools.filter(isBridgeTool);
      if (own.length > 0) await rulebook.setBlocked(own, rule === 'block');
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

    'hosts.list': () => hosts.list(settings.instances.records),
    'hosts.preview': ({ host, instanceId }) => hosts.preview(host, recordOf(instanceId)),
    'hosts.connect'({ host, instanceId, replace, ...options }) {
      const replacing = replace ? recordOf(instanceId).entryName : undefined;
      return connectHost(services, host, instances.get(instanceId), { ...options, replacing });
    },
    'hosts.disconnect': ({ host, instanceId, env }) => hosts.disconnect(host, recordOf(instanceId), env),
    'hosts.undo': ({ host, instanceId }) => hosts.undo(host, recordOf(instanceId)),
    'hosts.repair': ({ host }) => hosts.repair(host),
    'hosts.snippet': ({ instanceId }) => hosts.snippet(recordOf(instanceId)),
    'hosts.import': (input) => checks.run(input.checkId, (signal) => importEntry(services, input, signal)),
    'hosts.removeClearText': ({ host, entryName }) => hosts.removeClearText(host, entryName),

    ...watchOperations(services),
    ...historyOperations(services),
    'grants.end': ({ id }) => services.grants.end((grant) => grant.id === id),
    'alerts.list': () => alerts.list(),
    'alerts.mute': ({ muted }) => alerts.mute(muted),

    removeEverything: () => removeEverything(services),
  };
}
