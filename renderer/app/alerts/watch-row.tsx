import type { VNode } from 'preact';
import type { WatchState } from '../../../common/alerts.ts';
import { alertScreenMessages } from '../../../common/messages/window-alerts.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { useApp, useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { formatFieldValue, formatMoment, formatNumber, formatSeconds } from '../format.ts';
import { Badge } from '../parts/badge.tsx';
import { Notice, ProblemNotice } from '../parts/notice.tsx';

export function WatchRow({ watch }: { watch: WatchState }): VNode {
  const { instances, language } = useApp().state;
  const words = useMessages(alertScreenMessages);
  const action = useAction();
  const { id: watchId, condition, field, muted } = watch;
  const name = visibleText(watch.resource.name);
  const rule =
    condition.kind === 'any-change'
      ? words.anyChange
      : words[condition.kind](
          visibleText(field?.label ?? words.theFigure),
          formatNumber(condition.limit, language),
        );
  const details = [
    instances.length > 1 && instances.find(({ id }) => id === watch.instanceId)?.name,
    watch.delivery === 'push' ? words.live : words.every(formatSeconds(watch.intervalSeconds, language)),
    watch.checkedAt && words.checked(formatMoment(watch.checkedAt, language)),
  ];

  return (
    <li class="row section" aria-label={name}>
      <div class="line spaced">
        <div class="grow">
          <p>
            <strong>{name}</strong> {muted && <Badge tone="neutral">{words.muted}</Badge>}
          </p>
          <p>
            {rule}
            {field && <span class="muted">, {words.now(formatFieldValue(field, language))}</span>}
          </p>
          <small class="muted">{details.filter(Boolean).join(' · ')}</small>
        </div>
        <button class="link" onClick={() => action.run('watches.mute', { watchId, muted: !muted })}>
          {muted ? words.unmute : words.mute}
        </button>
        <button class="link" onClick={() => action.run('watches.remove', { watchId })}>
          {words.remove}
        </button>
      </div>
      {watch.problem && <Notice tone="warning">{watch.problem[language]}</Notice>}
      <ProblemNotice problem={action.problem} />
    </li>
  );
}
