import type { InstanceState, ToolState } from '../../common/app-state.ts';
import { stakesOf } from '../classify/call-class.ts';
import { groupOf } from '../classify/tool-group.ts';
import { propertiesOf } from '../classify/vocabulary.ts';
import { groupLabel, inFrench } from '../describe/words.ts';
import { treatmentOf } from '../gate/policy.ts';
import type { Tool } from '../upstream/catalogue.ts';
import type { ServerDescription } from '../upstream/handshake.ts';
import { stringify, textOf } from '../wire/json.ts';
import type { Instance } from './instance.ts';

/** A common rule of thumb for JSON in English; the figure is shown as an estimate. */
const CHARACTERS_PER_TOKEN = 4;

export function serverNameOf(server: ServerDescription | undefined): string {
  return textOf(server?.serverInfo['title'] ?? server?.serverInfo['name']);
}

function setsAmount({ name, definition }: Tool): boolean {
  const keys = Object.keys(propertiesOf(definition)).map((key) => [key, null]);
  return stakesOf(name, Object.fromEntries(keys)).touchesAmount;
}

export function toolStates({ catalogue, rulebook, language }: Instance): ToolState[] {
  return [...(catalogue.known?.tools.values() ?? [])].map((tool) => {
    const { name, definition } = tool;
    const group = groupOf(name);
    const toolClass = rulebook.classOf(tool);
    return {
      name,
      description: textOf(definition['description']),
      toolClass,
      rule: rulebook.ownRuleOf(name),
      group: { key: group, label: groupLabel(group, language()), rule: rulebook.groupRuleOf(group) },
      keywords: inFrench(name),
      treatment: treatmentOf(tool, rulebook),
      limit: toolClass === 'costly' && setsAmount(tool) ? rulebook.limitOf(name) : undefined,
      skippedPreview: rulebook.skippedPreview(name),
      tokens: Math.ceil(stringify(definition).length / CHARACTERS_PER_TOKEN),
    };
  });
}

export function instanceState(instance: Instance): InstanceState {
  const { record, rulebook, catalogue, saved } = instance;
  const tools = [...(catalogue.known?.tools.values() ?? [])];
  const treatments = { runs: 0, relabels: 0, asks: 0, blocked: 0 };
  for (const tool of tools) treatments[treatmentOf(tool, rulebook)]++;
  return {
    id: record.id,
    name: record.name,
    entryName: record.entryName,
    url: record.url,
    headerNames: record.headers ?? [],
    demo: record.demo === true,
    health: instance.health.status,
    problem: instance.health.problem,
    serverName: serverNameOf(saved.description),
    protocolVersion: saved.description?.protocolVersion ?? '',
    mode: rulebook.mode,
    rulesNeedReview: rulebook.needsReview,
    toolCount: tools.length,
    treatments,
    toolChanges: rulebook.changesIn(catalogue.known),
    clients: [...instance.sessions].flatMap((session) => session.state() ?? []),
  };
}
