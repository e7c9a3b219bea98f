import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ActivityEntry } from '../../../common/activity.ts';
import { activityMessages } from '../../../common/messages/window-activity.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { useLanguage, useMessages } from '../context.ts';
import { formatMoment } from '../format.ts';
import { ClassBadge } from '../parts/class-badge.tsx';
import { argumentsLine } from './arguments-text.ts';
import { CallDetails, OutcomeBadge } from './call-details.tsx';

export function CallTable({ entries }: { entries: ActivityEntry[] }): VNode {
  const words = useMessages(activityMessages);
  const shared = useMessages(windowMessages);
  const language = useLanguage();
  const [opened, setOpened] = useState<ActivityEntry>();
  return (
    <div class="card table calls">
      <table>
        <thead>
          <tr>
            <th>{words.time}</th>
            <th>{words.call}</th>
            <th>{shared.kind}</th>
            <th>{words.decision}</th>
            <th>{words.outcome}</th>
          </tr>
        </thead>
        <tbody>
          {entries.map((entry) => (
            <tr key={entry.id} onClick={() => setOpened(entry)}>
              <td class="figure muted">{formatMoment(entry.time, language)}</td>
              <td>
                <button class="link one-line">{visibleText(entry.tool)}</button>
                <small class="one-line muted">{argumentsLine(entry.arguments)}</small>
              </td>
              <td>
                <ClassBadge toolClass={entry.toolClass} />
              </td>
              <td class={entry.decision === 'unasked' ? 'muted' : undefined}>
                {words.decisions[entry.decision]}
              </td>
              <td>
                <OutcomeBadge entry={entry} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {opened && (
        <CallDetails
          entry={entries.find(({ id }) => id === opened.id) ?? opened}
          onClose={() => setOpened(undefined)}
        />
      )}
    </div>
  );
}
