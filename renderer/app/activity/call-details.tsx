import type { VNode } from 'preact';
import type { ActivityEntry, CallOutcome } from '../../../common/activity.ts';
import { activityMessages } from '../../../common/messages/window-activity.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { useLanguage, useMessages } from '../context.ts';
import { Badge, type Tone } from '../parts/badge.tsx';
import { ClassBadge } from '../parts/class-badge.tsx';
import { CopyButton } from '../parts/controls.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Notice } from '../parts/notice.tsx';
import { argumentsIndented } from './arguments-text.ts';

/** Every other outcome is a failure. */
const TONES: Partial<Record<CallOutcome, Tone>> = {
  ok: 'success',
  running: 'accent',
  waiting: 'accent',
  'dry-run': 'neutral',
  cancelled: 'neutral',
  declined: 'neutral',
  expired: 'neutral',
  blocked: 'neutral',
  'outcome-unknown': 'warning',
};

export function OutcomeBadge({ entry: { outcome, decision } }: { entry: ActivityEntry }): VNode {
  const words = useMessages(activityMessages);
  // The decision beside it already says why. A cancelled call may have been on its way.
  const refused = outcome === decision && outcome !== 'cancelled';
  return (
    <Badge tone={TONES[outcome] ?? 'danger'}>{refused ? words.didNotRun : words.outcomes[outcome]}</Badge>
  );
}

export function CallDetails({ entry, onClose }: { entry: ActivityEntry; onClose(): void }): VNode {
  const words = useMessages(activityMessages);
  const shared = useMessages(windowMessages);
  const language = useLanguage();
  const copy = <CopyButton text={entry.arguments}>{words.copyArguments}</CopyButton>;
  return (
    <Dialog title={visibleText(entry.tool)} onClose={onClose} extraButton={copy}>
      {entry.outcome === 'outcome-unknown' && <Notice tone="warning">{words.mayHaveRun}</Notice>}
      <dl class="facts">
        <dt>{words.time}</dt>
        <dd>
          {new Date(entry.time).toLocaleString(language, {
            dateStyle: 'long',
            timeStyle: 'medium',
            hourCycle: 'h23',
          })}
        </dd>
        <dt>{words.app}</dt>
        <dd>{visibleText(entry.app)}</dd>
        <dt>{shared.instance}</dt>
        <dd>{visibleText(entry.instance)}</dd>
        <dt>{shared.kind}</dt>
        <dd>
          <ClassBadge toolClass={entry.toolClass} />
        </dd>
        <dt>{words.decision}</dt>
        <dd>{words.decisions[entry.decision]}</dd>
        <dt>{words.outcome}</dt>
        <dd>
          <OutcomeBadge entry={entry} />
        </dd>
        <dt>{words.duration}</dt>
        <dd>{(entry.durationMs / 1000).toLocaleString(language, { style: 'unit', unit: 'second' })}</dd>
      </dl>
      <div class="section">
        <h3>{words.arguments}</h3>
        {entry.argumentsCut && <p class="muted">{words.argumentsCut}</p>}
        <pre tabIndex={0}>{argumentsIndented(entry.arguments)}</pre>
      </div>
    </Dialog>
  );
}
