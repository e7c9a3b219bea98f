import type { VNode } from 'preact';
import { alertScreenMessages } from '../../../common/messages/window-alerts.ts';
import type { AutomaticState } from '../../../common/watches.ts';
import { useApp, useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { Badge } from '../parts/badge.tsx';
import { ProblemNotice } from '../parts/notice.tsx';

export function AutomaticRow({ instanceId, muted }: AutomaticState): VNode {
  const { instances } = useApp().state;
  const words = useMessages(alertScreenMessages);
  const action = useAction();
  const tracker = instances.length > 1 && instances.find(({ id }) => id === instanceId)?.name;
  return (
    <li class="row section" aria-label={words.automatic}>
      <div class="line spaced">
        <div class="grow">
          <p>
            <strong>{words.automatic}</strong> <Badge tone="accent">{words.automaticBadge}</Badge>{' '}
            {muted && <Badge tone="neutral">{words.muted}</Badge>}
          </p>
          <small class="muted">{[tracker, words.automaticHint].filter(Boolean).join(' · ')}</small>
        </div>
        <button
          class="link"
          onClick={() => action.run('watches.muteAutomatic', { instanceId, muted: !muted })}
        >
          {muted ? words.unmute : words.mute}
        </button>
      </div>
      <ProblemNotice problem={action.problem} />
    </li>
  );
}
