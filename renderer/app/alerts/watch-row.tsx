import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Language } from '../../../common/language.ts';
import { watchMessages } from '../../../common/messages/watches.ts';
import { alertScreenMessages } from '../../../common/messages/window-alerts.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { conditionsText, nounOf, numberText, pathLabel } from '../../../common/watch-text.ts';
import type { RecordWatchState, ResourceWatchState, WatchState } from '../../../common/watches.ts';
import { useApp, useLanguage, useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { formatFieldValue, formatMoment, formatSeconds, formatUnit } from '../format.ts';
import { Badge } from '../parts/badge.tsx';
import { Notice, ProblemNotice } from '../parts/notice.tsx';
import { MatchList } from './match-list.tsx';

const MINUTE_MS = 60_000;

function nameOf(watch: WatchState, language: Language): string {
  if ('resource' in watch) return visibleText(watch.resource.name);
  const every = watchMessages[language].every(nounOf(watch.kind, language));
  return watch.template ? `${every} · ${alertScreenMessages[language].templates[watch.template]}` : every;
}

function ruleOf(watch: WatchState, language: Language): string {
  const words = alertScreenMessages[language];
  if ('kind' in watch)
    return (
      conditionsText(watch.where, language) +
      (watch.skipPaused ? `, ${watchMessages[language].skipsPaused}` : '')
    );
  const { condition, field } = watch;
  if (condition.kind === 'any-change') return words.anyChange;
  const limit = watchMessages[language][condition.kind](numberText(condition.limit, language));
  return `${pathLabel(field?.label ?? words.theFigure, language)} ${limit}`;
}

/** How old a blind watch's figures are. It keeps counting while nothing else changes. */
function Age({ since }: { since: number | undefined }): VNode {
  const words = useMessages(alertScreenMessages);
  const language = useLanguage();
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), MINUTE_MS / 4);
    return () => clearInterval(timer);
  }, []);
  if (since === undefined) return <p>{words.neverRead}</p>;
  const minutes = Math.max(1, Math.round((Date.now() - since) / MINUTE_MS));
  const [count, unit] =
    minutes < 120 ? [minutes, 'minute'] : minutes < 2880 ? [minutes / 60, 'hour'] : [minutes / 1440, 'day'];
  return <p>{words.age(formatUnit(Math.floor(count), unit, language))}</p>;
}

function Figure({ watch: { field, blind } }: { watch: ResourceWatchState }): VNode | null {
  const words = useMessages(alertScreenMessages);
  const language = useLanguage();
  return field ? (
    <span class="muted">, {words[blind ? 'was' : 'now'](formatFieldValue(field, language))}</span>
  ) : null;
}

function Matching({ watch }: { watch: RecordWatchState }): VNode | null {
  const words = useMessages(alertScreenMessages);
  const language = useLanguage();
  const [open, setOpen] = useState(false);
  const { counts, blind } = watch;
  if (!counts) return null;
  const shared = watchMessages[language];
  const text = (blind ? words.lastRead : shared.now)(
    shared.matching(counts.count, counts.total, nounOf(watch.kind, language)),
  );
  if (blind || counts.count === 0) return <p class="muted">{text}</p>;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{text}</summary>
      {open && <MatchList checkedAt={watch.checkedAt} instanceId={watch.instanceId} rule={watch} />}
    </details>
  );
}

interface WatchRowProps {
  watch: WatchState;
  isRemoved: boolean;
  onEdit(): void;
  onRemove(): void;
}

export function WatchRow({ watch, isRemoved, onEdit, onRemove }: WatchRowProps): VNode {
  const { instances, language } = useApp().state;
  const words = useMessages(alertScreenMessages);
  const action = useAction();
  const { id: watchId, muted } = watch;
  const [name, rule] = [nameOf(watch, language), ruleOf(watch, language)];
  const details = [
    instances.length > 1 && instances.find(({ id }) => id === watch.instanceId)?.name,
    watch.delivery === 'push' && words.live,
    (watch.delivery === 'polling' || 'kind' in watch) &&
      words.every(formatSeconds(watch.intervalSeconds, language)),
    watch.checkedAt && words.checked(formatMoment(watch.checkedAt, language)),
  ];

  /** The second click of a double click lands on whatever has taken the button's place. */
  function toggleRemoved(event: MouseEvent): void {
    if (event.detail > 1) return;
    if (!isRemoved) onRemove();
    void action.run(isRemoved ? 'watches.restore' : 'watches.remove', { watchId });
  }

  return (
    <li class="row section watch" aria-label={name}>
      <div class="line spaced">
        <p class="grow">
          {isRemoved ? (
            <span class="muted">{words.removed(`${name} (${rule})`)}</span>
          ) : (
            <strong>{name}</strong>
          )}{' '}
          {muted && !isRemoved && <Badge tone="neutral">{words.muted}</Badge>}
        </p>
        {!isRemoved && (
          <>
            <button class="link" onClick={onEdit}>
              {words.edit}
            </button>
            <button class="link" onClick={() => action.run('watches.mute', { watchId, muted: !muted })}>
              {muted ? words.unmute : words.mute}
            </button>
          </>
        )}
        <button class="link" onClick={toggleRemoved}>
          {isRemoved ? words.restore : words.remove}
        </button>
      </div>
      {!isRemoved && (
        <div>
          <p>
            {rule}
            {'resource' in watch && <Figure watch={watch} />}
          </p>
          {'kind' in watch && <Matching watch={watch} />}
          <small class="muted">{details.filter(Boolean).join(' · ')}</small>
        </div>
      )}
      {watch.problem && !isRemoved && (
        <Notice tone="warning">
          <p>{watch.problem[language]}</p>
          {watch.blind && <Age since={watch.checkedAt} />}
        </Notice>
      )}
      <ProblemNotice problem={action.problem} />
    </li>
  );
}
