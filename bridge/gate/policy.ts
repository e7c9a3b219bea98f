import { alwaysAsks, type Mode, type ToolClass, type ToolRule, type Treatment } from '../../common/rules.ts';

export function treatmentOf(toolClass: ToolClass, mode: Mode, rule: ToolRule): Treatment {
  if (rule === 'block' || (mode === 'read-only' && toolClass !== 'read')) return 'blocked';
  if (alwaysAsks(toolClass) || rule === 'ask') return 'asks';
  if (toolClass === 'read' || rule === 'allow') return 'runs';
  return toolClass === 'costly' || mode === 'ask-every-change' ? 'asks' : 'runs';
}
