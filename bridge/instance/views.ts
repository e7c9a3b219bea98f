import type { InstanceState, ToolState } from '../../common/app-state.ts';
import { alwaysAsks } from '../../common/rules.ts';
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
      treatment: rulebook.treatmentOf(name, toolClass),
      tokens: Math.ceil(stringify(definition).length / CHARACTERS_PER_TOKEN),
    };
  });
}

export function instanceState(instance: Instance): InstanceState {
  const { record, rulebook, catalogue, saved } = instance;
  const tools = [...(catalogue.known?.tools.values() ?? [])];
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
    approvalCount: tools.filter((tool) => alwaysAsks(rulebook.classOf(tool))).length,
    toolChanges: rulebook.changesIn(catalogue.known),
    clients: [...instance.sessions].flatMap((session) => session.state() ?? []),
  };
}
