import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { alertMessages } from '../../../common/messages/alerts.ts';
import { watchMessages } from '../../../common/messages/watches.ts';
import { alertScreenMessages } from '../../../common/messages/window-alerts.ts';
import { nounOf } from '../../../common/watch-text.ts';
import type { RecordRule } from '../../../common/watches.ts';
import { useLanguage, useMessages } from '../context.ts';
import { useQuery } from '../engine.ts';
import { Badge } from '../parts/badge.tsx';
import { Notice, Pending } from '../parts/notice.tsx';

interface MatchListProps {
  instanceId: string;
  rule: RecordRule;
  /** Before the watch is saved. A saved watch's row gives the count and any trouble itself. */
  isPreview?: boolean;
  isNew?: boolean;
  /** The list follows a saved watch's checks. */
  checkedAt?: number;
}

/** The records that meet a rule now. */
export function MatchList({
  instanceId,
  rule: { kind, where, skipPaused },
  isPreview,
  isNew,
  checkedAt,
}: MatchListProps): VNode {
  const words = useMessages(alertScreenMessages);
  const language = useLanguage();
  const query = useQuery('watches.matches', { instanceId, kind, where, skipPaused });
  useEffect(() => void (query.value && query.reload()), [checkedAt]);
  if (!query.value) return <Pending query={query} />;
  const { records, count, total, problem } = query.value;
  const shared = watchMessages[language];
  return (
    <div class="section">
      {isPreview && (
        <h3 aria-live="polite">{shared.now(shared.matching(count, total, nounOf(kind, language)))}</h3>
      )}
      {isPreview && problem && <Notice tone="warning">{problem[language]}</Notice>}
      {count > 0 && (
        <ul class="card matches" aria-label={words.matchingNow} tabIndex={0}>
          {records.map(({ id, name, paused, figures }) => (
            <li key={id} class="line">
              <span class="grow">
                {name} {paused && <Badge tone="neutral">{shared.paused}</Badge>}
              </span>
              <span class="figure muted">{figures[language]}</span>
            </li>
          ))}
          {count > records.length && (
            <li class="muted">{alertMessages[language].more(count - records.length)}</li>
          )}
        </ul>
      )}
      {isNew && <small class="muted">{count > 0 ? words.toldAtOnce : words.noneNow}</small>}
    </div>
  );
}
