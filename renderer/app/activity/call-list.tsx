import './activity.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ActivityRow } from '../../../common/activity.ts';
import { clockTime } from '../../../common/approval-text.ts';
import { historyMessages } from '../../../common/messages/history.ts';
import { activityMessages } from '../../../common/messages/window-activity.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { useApp, useMessages } from '../context.ts';
import type { GatedAction } from '../parts/gated-action.tsx';
import { BusyButton } from '../parts/controls.tsx';
import { argumentsLine } from './arguments-text.ts';
import { CallDetails, OutcomeBadge } from './call-details.tsx';

type Run = [ActivityRow, ...ActivityRow[]];

/** Groups neighbouring rows that share a key. */
export function runsOf(rows: ActivityRow[], keyOf: (row: ActivityRow) => string): Run[] {
  const runs: Run[] = [];
  for (const row of rows) {
    const last = runs.at(-1);
    if (last && keyOf(last[0]) === keyOf(row)) last.push(row);
    else runs.push([row]);
  }
  return runs;
}

/** A call that is in no batch is alone in its run. */
export function batchesOf(rows: ActivityRow[]): Run[] {
  return runsOf(rows, ({ batch, id }) => batch ?? id);
}

function Row({ row, action, onOpen }: { row: ActivityRow; action: GatedAction; onOpen(): void }): VNode {
  const words = useMessages(activityMessages);
  const { decisions } = useMessages(historyMessages);
  const { instances } = useApp().state;
  const isRead = row.toolClass === 'read';
  const isOnlyTracker = instances.length === 1 && instances[0]?.id === row.instanceId;
  const saysEnough = row.records?.some(({ changes }) => changes?.length) || row.reason;
  const about = [row.undoes && words.isUndo, !isOnlyTracker && row.instance, row.app, row.reason]
    .filter(Boolean)
    .join(' · ');
  return (
    <li class="row line call">
      <span class="figure muted">{clockTime(row.time)}</span>
      <div class="grow">
        <button class="link" onClick={onOpen}>
          {row.sentence}
          {!(isRead && row.decision === 'unasked') && <span class="muted">, {decisions[row.decision]}</span>}
        </button>
        <small class="one-line muted">
          {[visibleText(about), !saysEnough && argumentsLine(row.arguments)].filter(Boolean).join(' · ')}
        </small>
      </div>
      {(row.outcome !== 'ok' || row.undone) && <OutcomeBadge entry={row} />}
      {row.canUndo && (
        <BusyButton
          busy={action.busy}
          aria-label={words.undoOf(row.sentence)}
          onClick={() => action.run('activity.undo', row.id)}
        >
          {words.undo}
        </BusyButton>
      )}
    </li>
  );
}

/** Calls in sentences, newest first, with those of a batch together. `batchRows` is how many of each batch are listed. */
export function CallList({
  rows,
  action,
  batchRows = Infinity,
}: {
  rows: ActivityRow[];
  action: GatedAction;
  batchRows?: number;
}): VNode {
  const words = useMessages(activityMessages);
  const [opened, setOpened] = useState<ActivityRow>();
  const item = (row: ActivityRow): VNode => (
    <Row key={row.id} row={row} action={action} onOpen={() => setOpened(row)} />
  );
  return (
    <>
      <ul class="card calls">
        {batchesOf(rows).map((run) => {
          const [{ batch }] = run;
          if (run.length === 1 || !batch) return item(run[0]);
          return (
            <li key={batch} class="row batch">
              <div class="line">
                <strong class="grow">{words.batch(run.length)}</strong>
                {run.some(({ canUndo }) => canUndo) && (
                  <BusyButton busy={action.busy} onClick={() => action.run('activity.undo', batch)}>
                    {words.undoBatch}
                  </BusyButton>
                )}
              </div>
              <ul>{run.slice(0, batchRows).map(item)}</ul>
            </li>
          );
        })}
      </ul>
      {opened && (
        <CallDetails
          entry={rows.find(({ id }) => id === opened.id) ?? opened}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  );
}
