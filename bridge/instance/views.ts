import type { InstanceState, ToolState } from '../../common/app-state.ts';
import { treatmentOf } from '../gate/policy.ts';
import type { ServerDescription } from '../upstream/handshake.ts';
import { stringify, textOf } from '../wire/json.ts';
import type { Instance } from './instance.ts';

/** A common rule of thumb for JSON in English; the figure is shown as an estimate. */
const CHARACTERS_PER_TOKEN = 4;

export function serverNameOf(server: ServerDescription | undefined): string {
  return textOf(server?.serverInfo['title'] ?? server?.serverInfo['name']);
}

export function toolStates({ catalogue, rulebook }: Instance): ToolState[] {
  return [...(catalogue.known?.tools.values() ?? [])].map((tool) => {
    const { name, definition } = tool;
    const toolClass = rulebook.classOf(tool);
    return {
      name,
      description: textOf(definition['description']),
      toolClass,
      rule: rulebook.ruleOf(name),
      treatment: treatmentOf(tool, rulebook),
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
    url: record.url,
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
