import type { ToolClass } from '../../common/rules.ts';
import { treatmentOf } from '../gate/policy.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import type { Tool, ToolList } from '../upstream/catalogue.ts';
import { isObject, listOf, objectOf, textOf, without, type Json, type JsonObject } from '../wire/json.ts';
import { inputSchemaFor } from './input-schema.ts';

const ASKS = '(The person approves this on their desktop: call it once, with no confirm token.)';

/** Not those that the rules hide, or that can only run as a task. */
export function offeredTools(list: ToolList, rulebook: Rulebook): Tool[] {
  return [...list.tools.values()].filter(
    (tool) =>
      treatmentOf(tool, rulebook) !== 'blocked' &&
      objectOf(tool.definition['execution'])['taskSupport'] !== 'required',
  );
}

/** Some hosts run a tool unasked only if it says that it is a read, so that hint is the bridge's own class. */
function annotationsFor(given: JsonObject, toolClass: ToolClass): JsonObject | undefined {
  const isMistyped = (key: string): boolean =>
    key === 'title'
      ? typeof given[key] !== 'string'
      : key.endsWith('Hint') && typeof given[key] !== 'boolean';
  const annotations = { ...without(given, isMistyped) };
  if (toolClass === 'read' || 'readOnlyHint' in annotations)
    annotations['readOnlyHint'] = toolClass === 'read';
  return Object.keys(annotations).length > 0 ? annotations : undefined;
}

function iconFor({ src, mimeType, sizes, theme }: JsonObject): Json[] {
  const known = {
    mimeType: textOf(mimeType) || undefined,
    sizes: Array.isArray(sizes) ? sizes.map(String) : undefined,
    theme: theme === 'light' || theme === 'dark' ? theme : undefined,
  };
  return typeof src === 'string' ? [{ src, ...known }] : [];
}

export interface Presentation {
  name: string;
  flat: boolean;
  /** Opens the description, where the person has several trackers. */
  tracker?: string | undefined;
}

/** A tool as the model sees it. */
export function definitionFor(
  tool: Tool,
  rulebook: Rulebook,
  { name, flat, tracker }: Presentation,
): JsonObject {
  const { title, description, inputSchema, annotations, icons, _meta: meta } = tool.definition;
  const toolClass = rulebook.classOf(tool);
  // Most changes ask, and saying so of each would only fill the model's context.
  const saysItAsks = treatmentOf(tool, rulebook) === 'asks' && toolClass !== 'change';
  return {
    ...tool.definition,
    name,
    title: textOf(title) || undefined,
    description:
      [tracker && `[${tracker}]`, textOf(description), saysItAsks && ASKS].filter(Boolean).join(' ') ||
      undefined,
    inputSchema: inputSchemaFor(inputSchema, { flat }),
    // A client that has one rejects a result that departs from it, after the call has run, and the model tries again.
    outputSchema: undefined,
    annotations: annotationsFor(objectOf(annotations), toolClass),
    icons: Array.isArray(icons) ? listOf(icons).map(objectOf).flatMap(iconFor) : undefined,
    _meta: isObject(meta) ? meta : undefined,
    // It is about tasks, which the bridge does not offer.
    execution: undefined,
  };
}
