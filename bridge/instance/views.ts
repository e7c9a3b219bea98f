import type { InstanceState, ListSize, ToolState } from '../../common/app-state.ts';
import type { ListStyle } from '../../common/host-limits.ts';
import { stakesOf } from '../classify/call-class.ts';
import { groupOf } from '../classify/tool-group.ts';
import { propertiesOf } from '../classify/vocabulary.ts';
import { groupLabel, inFrench } from '../describe/words.ts';
import { treatmentOf } from '../gate/policy.ts';
import { isOffered, OWN_GROUP, OWN_TOOLS } from '../tools/registry.ts';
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

const tokensIn = (characters: number): number => Math.ceil(characters / CHARACTERS_PER_TOKEN);

function ownToolStates({ rulebook }: Instance): ToolState[] {
  return OWN_TOOLS.map((tool) => ({
    name: tool.name,
    description: tool.summary,
    toolClass: tool.isRead ? 'read' : 'change',
    isOwn: true,
    rule: rulebook.ownRuleOf(tool.name),
    group: { key: OWN_GROUP, label: 'Trackily Bridge', rule: rulebook.groupRuleOf(OWN_GROUP) },
    keywords: inFrench(tool.name),
    treatment: !isOffered(tool, rulebook) ? 'blocked' : tool.isRead && !tool.annotations ? 'runs' : 'asks',
    skippedPreview: false,
    tokens: tokensIn(JSON.stringify(tool.define('')).length),
  }));
}

/** The tracker's tools, then the bridge's own. */
export function toolStates(instance: Instance): ToolState[] {
  const listed = trackerToolStates(instance);
  return listed.length > 0 ? [...listed, ...ownToolStates(instance)] : [];
}

export function listSizes({ catalogue: { known }, hostTools }: Instance): InstanceState['lists'] {
  const sizeOf = (style: ListStyle): ListSize => {
    const listing = known && hostTools.listing(known, style);
    return { tools: listing?.count ?? 0, tokens: tokensIn(listing?.tools.bytes.length ?? 0) };
  };
  return { full: sizeOf('flat'), compact: sizeOf('compact') };
}

function trackerToolStates({ catalogue, rulebook, language }: Instance): ToolState[] {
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
      tokens: tokensIn(stringify(definition).length),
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
    mode: rulebook.mode,
    rulesNeedReview: rulebook.needsReview,
    toolCount: tools.length,
    lists: listSizes(instance),
    treatments,
    toolChanges: rulebook.changesIn(catalogue.known),
    clients: [...instance.sessions].flatMap((session) => session.state() ?? []),
  };
}
