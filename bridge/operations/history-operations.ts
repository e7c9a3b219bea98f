import type { ActionResult } from '../../common/activity.ts';
import type { AppState } from '../../common/app-state.ts';
import { historyMessages } from '../../common/messages/history.ts';
import { listMessages } from '../../common/messages/lists.ts';
import type { Operations } from '../../common/operations.ts';
import { rowOf, sentenceOf } from '../history/activity-rows.ts';
import { canUndo } from '../history/undo.ts';
import { undoThroughGate } from '../tools/undo.ts';
import type { Tool } from '../upstream/catalogue.ts';
import type { AppServices } from './services.ts';

type HistoryOperations = Pick<
  Operations,
  'activity.query' | 'activity.undo' | 'activity.export' | 'missed.review' | 'missed.dismiss'
>;

/** An instance that was removed has none, so its changes offer no Undo. */
function toolsByInstance({ instances }: AppServices): (instanceId: string) => Tool[] {
  const tools = new Map<string, Tool[]>();
  return (instanceId) => {
    const usable =
      tools.get(instanceId) ??
      instances
        .all()
        .find(({ id }) => id === instanceId)
        ?.usableTools() ??
      [];
    tools.set(instanceId, usable);
    return usable;
  };
}

/** For the tray: the last change that has not been undone, or its whole batch. */
export function lastChange(services: AppServices): AppState['lastChange'] {
  const changes = [...services.log.recentChanges.values()];
  const entry = changes.at(-1);
  if (!entry || !canUndo(entry, toolsByInstance(services)(entry.instanceId))) return undefined;
  const language = services.language();
  const others = entry.batch ? changes.filter(({ batch }) => batch === entry.batch).length - 1 : 0;
  const sentence = sentenceOf(entry, language);
  return {
    id: entry.batch ?? entry.id,
    sentence: others > 0 ? `${sentence} ${listMessages[language].more(others)}` : sentence,
  };
}

export function historyOperations(services: AppServices): HistoryOperations {
  const { log, missed, instances, platform, language } = services;
  /** While a dialog is open, a second click shares its result instead of queuing another. */
  const underWay = new Map<string, Promise<ActionResult>>();
  const once = (id: string, work: () => Promise<ActionResult>): Promise<ActionResult> => {
    const result = underWay.get(id) ?? work().finally(() => underWay.delete(id));
    underWay.set(id, result);
    return result;
  };
  return {
    async 'activity.query'({ filter, limit, after }) {
      const page = await log.query(filter, limit, after);
      const toolsOf = toolsByInstance(services);
      return {
        ...page,
        entries: page.entries.map((entry) => rowOf(entry, toolsOf(entry.instanceId), language())),
      };
    },
    'activity.undo': ({ id }) =>
      once(id, async () => {
        const [entry] = await log.changesWithId(undefined, id);
        if (!entry) return { status: 'not-done', text: historyMessages[language()].unknownChange };
        const instance = instances.get(entry.instanceId);
        return undoThroughGate(instance, instance.personAsCaller(), id, language());
      }),
    async 'activity.export'({ filter, format }) {
      const path = await platform.shell.chooseFileToSave(
        `trackily-activity-${new Date().toISOString().slice(0, 10)}.${format}`,
      );
      if (path !== null) await log.export(filter, format, path);
      return path;
    },
    'missed.dismiss': ({ id }) => missed.remove((request) => request.id === id),
    'missed.review': ({ id }) =>
      once(id, async () => {
        const words = historyMessages[language()];
        const request = missed.find(id);
        if (!request) return { status: 'not-done', text: words.reviewed(0, 1) };
        const instance = instances.get(request.instanceId);
        const results = await instance.gate.askPerson(
          instance.personAsCaller(),
          request.calls.map((call) => ({ ...call, beside: {} })),
        );
        const outcomes = results.map(({ outcome }) => outcome);
        if (outcomes.includes('outcome-unknown'))
          return { status: 'needs-attention', text: words.reviewUnknown };
        const done = outcomes.filter((outcome) => outcome === 'ok').length;
        const faults = [...new Set(outcomes)].filter((outcome) => outcome !== 'ok' && outcome !== 'declined');
        const text = [
          words.reviewed(done, outcomes.length),
          ...faults.map((outcome) => `(${words.outcomes[outcome]})`),
        ].join(' ');
        return { status: faults.length > 0 ? 'needs-attention' : done > 0 ? 'done' : 'not-done', text };
      }),
  };
}
