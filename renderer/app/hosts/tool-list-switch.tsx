import type { VNode } from 'preact';
import type { InstanceState } from '../../../common/app-state.ts';
import { limitsOfApp, listStyleFor, type ToolListChoice } from '../../../common/host-limits.ts';
import type { HostState } from '../../../common/hosts.ts';
import { hostMessages } from '../../../common/messages/window-hosts.ts';
import { useMessages } from '../context.ts';
import { optionsOf, Select } from '../parts/controls.tsx';
import { Notice } from '../parts/notice.tsx';

interface ToolListSwitchProps {
  host: HostState;
  instance: InstanceState;
  onChoice(choice: ToolListChoice): void;
}

const roughly = (tokens: number): number => Number(tokens.toPrecision(2));

export function ToolListSwitch({ host, instance, onChoice }: ToolListSwitchProps): VNode {
  const words = useMessages(hostMessages);
  const { full, compact } = instance.lists;
  const limits = limitsOfApp(host.name);
  const choice = host.toolLists[instance.entryName] ?? 'auto';
  const isCompact = listStyleFor(choice, limits, full.tools) === 'compact';
  const cost = isCompact ? words.compactInUse : words.fullInUse;
  return (
    <>
      <div class="line spaced">
        <small class="muted grow">{cost(roughly(full.tokens), roughly(compact.tokens))}</small>
        <Select
          label={words.toolListOf(host.name)}
          value={choice}
          options={optionsOf(words.toolLists)}
          onValue={onChoice}
        />
      </div>
      {!isCompact && full.tools > limits.maxTools && (
        <Notice tone="warning">{words.overCap(host.name, limits.maxTools)}</Notice>
      )}
    </>
  );
}
