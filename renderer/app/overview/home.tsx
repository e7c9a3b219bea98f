import type { VNode } from 'preact';
import { stillTrue } from '../../../common/alerts.ts';
import { clockTime } from '../../../common/approval-text.ts';
import type { Language, Localized } from '../../../common/language.ts';
import { listMessages } from '../../../common/messages/lists.ts';
import { homeMessages } from '../../../common/messages/window-home.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { batchesOf, CallList } from '../activity/call-list.tsx';
import { useApp, useMessages } from '../context.ts';
import { useAction, useQuery } from '../engine.ts';
import { formatMoment, startOfDay } from '../format.ts';
import { useGatedAction, type GatedAction } from '../parts/gated-action.tsx';
import { BusyButton } from '../parts/controls.tsx';
import { Notice } from '../parts/notice.tsx';
import { Caption, Section } from '../parts/page.tsx';

const CHANGES_SHOWN = 4;
const ALERTS_SHOWN = 3;

function actionsText([first, ...others]: Localized[], language: Language): string {
  return [first?.[language], others.length > 0 && listMessages[language].more(others.length)]
    .filter(Boolean)
    .join(' ');
}

function Requests({ gated }: { gated: GatedAction }): VNode {
  const { missed, grants, instances, language } = useApp().state;
  const words = useMessages(homeMessages);
  const action = useAction();
  const tracker = (instanceId: string): string =>
    visibleText(instances.find(({ id }) => id === instanceId)?.name ?? '');
  return (
    <>
      {missed.length > 0 && (
        <Section title={words.missed}>
          <ul class="card">
            {missed.map(({ id, instanceId, app, time, actions }) => (
              <li key={id} class="row line">
                <Caption
                  title={actionsText(actions, language)}
                  hint={`${formatMoment(time, language)} · ${tracker(instanceId)} · ${visibleText(app)}`}
                />
                <button class="link" onClick={() => action.run('missed.dismiss', { id })}>
                  {words.dismiss}
                </button>
                <BusyButton class="primary" busy={gated.busy} onClick={() => gated.run('missed.review', id)}>
                  {words.review}
                </BusyButton>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {grants.length > 0 && (
        <Section title={words.grants}>
          <ul class="card">
            {grants.map(({ id, instanceId, app, action: allowed, until, limit }) => (
              <li key={id} class="row line">
                <Caption
                  title={allowed[language]}
                  hint={`${tracker(instanceId)} · ${words.grant(visibleText(app), clockTime(until), limit)}`}
                />
                <button onClick={() => action.run('grants.end', { id })}>{words.end}</button>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

/** What a buyer opens the window for: what waits for them, and what happened today. */
export function Home(): VNode {
  const { state, go } = useApp();
  const { language, waitingFor } = state;
  const words = useMessages(homeMessages);
  const gated = useGatedAction();
  const filter = { kind: 'changes', effect: 'changed', since: startOfDay(0) } as const;
  const today = useQuery('activity.query', { filter, limit: 100 }, ['activity', 'tools']).value;
  const changes = batchesOf(today?.entries ?? [])
    .slice(0, CHANGES_SHOWN)
    .flat();
  const alerts = stillTrue(useQuery('alerts.list', {}, ['alerts']).value ?? [], 0).slice(0, ALERTS_SHOWN);
  const seeAll = (screen: 'activity' | 'alerts'): VNode => (
    <button class="link" onClick={() => go({ screen })}>
      {words.seeAll}
    </button>
  );
  return (
    <>
      {waitingFor && (
        <Notice
          tone="accent"
          action={
            <button class="primary" onClick={window.bridge.showPrompt}>
              {words.show}
            </button>
          }
        >
          <strong>{words.waiting}</strong>
          <p>
            {[actionsText(waitingFor.actions, language), visibleText(waitingFor.instance)]
              .filter(Boolean)
              .join(' · ')}
          </p>
        </Notice>
      )}
      {gated.notice}
      <Requests gated={gated} />
      <Section title={words.today} actions={seeAll('activity')}>
        {changes.length > 0 ? (
          <CallList rows={changes} action={gated} batchRows={1} />
        ) : (
          <p class="muted">{today && words.noChange}</p>
        )}
      </Section>
      {alerts.length > 0 && (
        <Section title={words.alerts} actions={seeAll('alerts')}>
          <ul class="card">
            {alerts.map(({ id, time, title, body }) => (
              <li key={id} class="row line">
                <span class="figure muted">{formatMoment(time, language)}</span>
                <Caption title={title[language]} hint={<span class="one-line">{body[language]}</span>} />
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
