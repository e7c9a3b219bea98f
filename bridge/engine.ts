import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { languageOf, localize, type Language } from '../common/language.ts';
import { promptMessages } from '../common/messages/prompts.ts';
import type { Topic } from '../common/operations.ts';
import { attempt } from '../common/user-error.ts';
import { numberText } from './describe/values.ts';
import type { Report } from './events.ts';
import { MissedRequests } from './history/missed-requests.ts';
import { RecentRuns } from './history/recent-runs.ts';
import { headlineOf } from './describe/headline.ts';
import { HostConnections } from './hosts/host-connections.ts';
import { Instances } from './instance/instances.ts';
import type { Services } from './instance/services.ts';
import { commandLink } from './link/command-link.ts';
import { relayLink } from './link/relay-link.ts';
import { serveLink, type ChooseHandler } from './link/server.ts';
import { recordStart, startHasChanged } from './link/start-record.ts';
import { operationsOn } from './operations/operations.ts';
import { PromptQueue } from './gate/prompt-queue.ts';
import { ActivityLog } from './history/activity-log.ts';
import { Grants } from './rules/grants.ts';
import { Settings } from './store/settings.ts';
import type { DamageListener } from './store/stored-file.ts';
import { tidyProfile } from './store/atomic-write.ts';
import type { Engine, Platform } from './platform.ts';
import { Alerts } from './watch/alerts.ts';
import { Watches } from './watch/watches.ts';

/** How long a quit waits to learn the outcome of changes that are on their way. */
const LAST_REPLIES_MS = 3000;
const IDLE_POLL_MS = 200;
const AFTER_START_MS = 1000;

export async function startEngine(platform: Platform): Promise<Engine> {
  const { profile, person, notifier, installation } = platform;
  await mkdir(profile, { recursive: true, mode: 0o700 });
  await tidyProfile(profile);
  const listeners = new Set<(topic: Topic) => void>();
  const changed = (...topics: Topic[]): void =>
    topics.forEach((topic) => listeners.forEach((listener) => listener(topic)));
  const onDamage: DamageListener = (path, keptAt) => report({ kind: 'file-set-aside', path, keptAt });
  const report: Report = (event) => alerts.report(event);

  const alerts = new Alerts({ profile, notifier, onDamage, changed: () => changed('alerts', 'state') });
  const settings = new Settings(profile, onDamage);
  const retentionDays = (): number => settings.preferences.retentionDays;
  const language = (): Language => {
    const chosen = settings.preferences.language;
    return chosen === 'system' ? languageOf(platform.shell.locales()) : chosen;
  };
  const log = new ActivityLog({
    profile,
    retentionDays,
    language,
    onDamage,
    historyChanged: () => changed('state'),
    changed: () => changed('activity'),
  });
  const watches = new Watches({ profile, alerts, onDamage, changed: () => changed('watches') });
  const hosts = new HostConnections({
    profile,
    installation,
    report,
    onDamage,
    changed: () => changed('hosts'),
    system: platform.system,
    isInKeychain: (token): Promise<boolean | undefined> => instances.hasToken(token),
    headerSecrets: (): ReturnType<Instances['headerSecrets']> => instances.headerSecrets(),
    workerScript: join(dirname(installation.launcherScript), 'config-worker.cjs'),
  });
  const prompts = new PromptQueue(person, (waiting, added) => {
    report({ kind: 'prompts', waiting, added });
    changed('state');
  });
  const services: Services = {
    platform,
    settings,
    prompts,
    log,
    watches,
    recent: new RecentRuns(),
    grants: new Grants(() => changed('state')),
    missed: new MissedRequests(profile, onDamage, () => changed('state')),
    language,
    report,
    onDamage,
    changed,
  };
  const instances = new Instances(services, hosts);

  const { interrupted, recent } = await log.open();
  for (const entry of recent) services.recent.note(entry);
  for (const { instanceId, instance, tool, records = [] } of interrupted)
    report({
      kind: 'outcome-unknown',
      instanceId,
      instance,
      action: localize(promptMessages, (_, each) => headlineOf({ tool }, records, each)),
    });

  let stopping: Promise<void> | undefined;
  const shutDown = async (options: { deliberate: boolean }): Promise<void> => {
    for (const instance of instances.all()) instance.refuseCalls();
    prompts.dismissAll();
    const lastReplies = async (): Promise<void> => {
      await Promise.allSettled(instances.all().flatMap((instance) => [...instance.inFlightCalls]));
      await sleep();
      await Promise.all(instances.all().flatMap((instance) => [...instance.laterReadings]));
    };
    await Promise.race([lastReplies(), sleep(LAST_REPLIES_MS, undefined, { ref: false })]);
    // Their replies are written in this turn of the loop.
    await sleep();
    await Promise.all([link.close(options), watches.stop(), hosts.stop()]);
    await Promise.all(instances.all().map((instance) => instance.close()));
    await Promise.all([log.close(), alerts.stop(), settings.settled(), services.missed.close()]);
  };
  const stop: Engine['stop'] = (options) => (stopping ??= shutDown(options));
  const operations = operationsOn({ ...services, instances, hosts, alerts, stop });

  const chooseHandler: ChooseHandler = (socket, name, tools) => {
    if (name === undefined) return { handle: commandLink(socket, operations) };
    const instance = instances.reachedBy(name);
    if (instance) return { handle: relayLink(socket, instance, tools), instanceId: instance.id };
    if (settings.instances.lost)
      return {
        refusal: 'The list of trackers of Trackily Bridge is damaged: its window shows the way back.',
      };
    return {
      refusal: `This connection is to a tracker (${JSON.stringify(name)}) that Trackily Bridge does not have, or no longer has. To use another, connect the AI app to it in Trackily Bridge, then restart the AI app.`,
    };
  };
  await instances.start();
  // Only then, so that an item which the person turned off in the system's settings stays off.
  if (settings.preferences.startAtLogin && startHasChanged(profile, installation))
    await attempt(() => platform.shell.setStartAtLogin(true));
  const [link] = await Promise.all([serveLink(profile, chooseHandler), recordStart(profile, installation)]);
  void hosts.start();
  // The first number takes 20 ms to format, which the first dialog would otherwise wait for.
  setTimeout(() => numberText(0, language()), AFTER_START_MS).unref();

  return {
    operations,
    stop,
    async whenIdle({ thenStop } = { thenStop: false }): Promise<void> {
      while (prompts.size > 0 || instances.all().some(({ gate }) => gate.isBusy)) await sleep(IDLE_POLL_MS);
      if (thenStop) await stop({ deliberate: true });
    },
    onChange(listener): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    suspend(): void {
      services.grants.end();
      watches.suspend();
      for (const { changes } of instances.all()) changes.stop();
    },
    resume(): void {
      for (const { upstream, changes } of instances.all()) {
        // After sleep, idle connections are often dead.
        upstream.connection?.http.pool.dropIdle();
        changes.stop();
        changes.start();
      }
      watches.resume();
    },
  };
}
