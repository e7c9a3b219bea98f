import type { VNode } from 'preact';
import { toolMessages } from '../../../common/messages/window-tools.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import type { ToolClass } from '../../../common/rules.ts';
import { useMessages } from '../context.ts';
import { Badge, type Tone } from './badge.tsx';

const TONES: Record<ToolClass, Tone> = {
  'two-step': 'danger',
  destructive: 'danger',
  costly: 'warning',
  change: 'accent',
  read: 'neutral',
};

export function ClassBadge({ toolClass }: { toolClass: ToolClass }): VNode {
  return (
    <span title={useMessages(toolMessages).classHints[toolClass]}>
      <Badge tone={TONES[toolClass]}>{useMessages(windowMessages).classes[toolClass]}</Badge>
    </span>
  );
}
