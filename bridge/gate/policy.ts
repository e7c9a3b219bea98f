import type { Mode, ToolClass, ToolRule, Treatment } from '../../common/rules.ts';
import { canRelabel } from '../classify/relabelling.ts';
import { isGraver } from '../classify/tool-class.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import type { Tool } from '../upstream/catalogue.ts';

export interface CallFacts {
  toolClass: ToolClass;
  /** The tool's class, or a graver one if this call's arguments say so. */
  callClass: ToolClass;
  isRelabelling: boolean;
  /** The server names itself Trackily, whose protocol page says that a first request only previews. */
  isTrackily: boolean;
  /** The call moves no amount further than the tool's Allow rule lets it. */
  isWithinLimit: boolean;
  /** A grant covers the call, and it is within that grant's limit. */
  isGranted: boolean;
}

/** `preview`: the first request may leave unasked, and its redemption may not. */
export type Verdict = 'run' | 'preview' | 'ask' | 'toolBlocked' | 'readOnly';

/** Rule 1. Only a read, a relabelling, Trackily's preview and what the person allowed leave unasked. */
export function verdictOn(call: CallFacts, mode: Mode, rule: ToolRule): Verdict {
  const { toolClass, callClass } = call;
  if (rule === 'block') return 'toolBlocked';
  if (mode === 'read-only' && callClass !== 'read') return 'readOnly';
  if (callClass === 'two-step') return call.isTrackily && mode === 'standard' ? 'preview' : 'ask';
  if (callClass === 'destructive' || rule === 'ask') return 'ask';
  if (callClass === 'read') return 'run';
  if (call.isGranted || (rule === 'allow' && call.isWithinLimit && !isGraver(callClass, toolClass)))
    return 'run';
  return call.isRelabelling && mode === 'standard' ? 'run' : 'ask';
}

/** How a tool's calls fare in general, for the lists that the person and the model see. */
export function treatmentOf(tool: Tool, rulebook: Rulebook): Treatment {
  const toolClass = rulebook.classOf(tool);
  const verdict = (isRelabelling: boolean): Verdict =>
    verdictOn(
      {
        toolClass,
        callClass: toolClass,
        isRelabelling,
        isTrackily: false,
        isWithinLimit: true,
        isGranted: false,
      },
      rulebook.mode,
      rulebook.ruleOf(tool.name),
    );
  const usual = verdict(false);
  if (usual !== 'ask') return usual === 'run' ? 'runs' : 'blocked';
  return verdict(true) === 'run' && canRelabel(tool.name, tool.definition) ? 'relabels' : 'asks';
}
