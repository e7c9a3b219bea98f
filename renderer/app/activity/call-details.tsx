import type { VNode } from 'preact';
import type { ActivityRow, CallOutcome } from '../../../common/activity.ts';
import { lineText } from '../../../common/approval-text.ts';
import { historyMessages } from '../../../common/messages/history.ts';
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

export function OutcomeBadge({ entry: { outcome, decision, undone } }: { entry: ActivityRow }): VNode {
  const words = useMessages(activityMessages);
  const history = useMessages(historyMessages);
  if (undone) return <Badge tone="accent">{history.undone}</Badge>;
  // The decision beside it already says why. A cancelled call may have been on its way.
  const refused = outcome === decision && outcome !== 'cancelled';
  return (
    <Badge tone={TONES[outcome] ?? 'danger'}>{refused ? words.didNotRun : history.outcomes[outcome]}</Badge>
  );
}

function Changes({ entry }: { entry: ActivityRow }): VNode {
  const words = useMessages(activityMessages);
  const language = useLanguage();
  const records = entry.records ?? [];
  const earlier = records.flatMap(({ changes = [] }) =>
    changes.map(({ path, before = '' }) => `${path.join('.')}: ${before}`),
  );
  return (
    <>
      {earlier.length > 0 && (
        <div class="section changes">
          <h3>{words.changes}</h3>
          <div>
            {entry.lines.map((line) => (
              <p style={{ marginInlineStart: `${line.depth}em` }}>{lineText(line, language)}</p>
            ))}
          </div>
          {records.some(({ unverified }) => unverified) && <p class="muted">{words.unverified}</p>}
          {!entry.canUndo && !entry.undone && <p class="muted">{words.noUndo}</p>}
          <p>
            <CopyButton text={earlier.join('\n')}>{words.copyEarlier}</CopyButton>
          </p>
        </div>
      )}
      {records.map(
        ({ whole }) =>
          whole && (
            <div class="section">
              <h3>{words.asItWas}</h3>
              <pre tabIndex={0}>{argumentsIndented(whole)}</pre>
              <p>
                <CopyButton text={whole}>{words.copyEarlier}</CopyButton>
              </p>
            </div>
          ),
      )}
    </>
  );
}

export function CallDetails({ entry, onClose }: { entry: ActivityRow; onClose(): void }): VNode {
  const words = useMessages(activityMessages);
  const shared = useMessages(windowMessages);
  const language = useLanguage();
  const copy = <CopyButton text={entry.arguments}>{words.copyArguments}</CopyButton>;
  return (
    <Dialog title={entry.sentence} onClose={onClose} extraButton={copy}>
      {entry.outcome === 'outcome-unknown' && <Notice tone="warning">{words.mayHaveRun}</Notice>}
      <Changes entry={entry} />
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
        <dt>{words.tool}</dt>
        <dd>
          <code>{visibleText(entry.tool)}</code> <ClassBadge toolClass={entry.toolClass} />
        </dd>
        <dt>{words.decision}</dt>
        <dd>{useMessages(historyMessages).decisions[entry.decision]}</dd>
        <dt>{words.outcome}</dt>
        <dd>
          <OutcomeBadge entry={entry} />
        </dd>
        {entry.reason && (
          <>
            <dt>{words.reason}</dt>
            <dd>{visibleText(entry.reason)}</dd>
          </>
        )}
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
