export const TOOL_CLASSES = ['two-step', 'destructive', 'read', 'costly', 'change'] as const;
export type ToolClass = (typeof TOOL_CLASSES)[number];

export const MODES = ['read-only', 'standard', 'ask-every-change'] as const;
export type Mode = (typeof MODES)[number];

export const TOOL_RULES = ['default', 'allow', 'ask', 'block'] as const;
export type ToolRule = (typeof TOOL_RULES)[number];

/** What happens to a tool's calls once class, mode and rule are weighed. `relabels`: only a new name or notes runs. */
export type Treatment = 'runs' | 'relabels' | 'asks' | 'blocked';

/** How far, in percent, a grant or a new Allow rule lets an amount move. */
export const DEFAULT_LIMIT = 25;

/** The promise covers these classes, so no rule lets them run unasked. */
export function alwaysAsks(toolClass: ToolClass): boolean {
  return toolClass === 'two-step' || toolClass === 'destructive';
}

/** Tool names that differ from what the person last accepted. */
export interface ToolChanges {
  added: string[];
  removed: string[];
  changed: string[];
  /** These keep their stricter class until the person accepts. */
  weakened: string[];
}
