import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { stillTrue } from '../../../common/alerts.ts';
import { alertScreenMessages } from '../../../common/messages/window-alerts.ts';
import { useApp, useMessages } from '../context.ts';
import { useQuery } from '../engine.ts';
import { formatMoment } from '../format.ts';
import { ReplaceTokenButton } from '../overview/replace-token-dialog.tsx';
import { Badge } from '../parts/badge.tsx';
import { Pending } from '../parts/notice.tsx';
import { Section } from '../parts/page.tsx';

export function History(): VNode {
  const { state, destination } = useApp();
  const words = useMessages(alertScreenMessages);
  const query = useQuery('alerts.list', {}, ['alerts']);
  const list = useRef<HTMLUListElement>(null);
  const [withQuiet, setWithQuiet] = useState(false);
  const alerts = stillTrue(query.value ?? [], state.waiting, withQuiet);
  const quietCount = query.value?.filter(({ quiet }) => quiet).length ?? 0;
  const rejected = state.instances.filter(({ health }) => health === 'token-rejected');
  const found = alerts.some(({ id }) => id === destination.alertId);

  useEffect(() => list.current?.querySelector<HTMLElement>('[aria-current]')?.focus(), [destination, found]);

  const toggle = quietCount > 0 && (
    <label class="line">
      <input type="checkbox" checked={withQuiet} onChange={() => setWithQuiet(!withQuiet)} />
      {words.showQuiet(quietCount)}
    </label>
  );
  return (
    <Section title={words.history} actions={toggle}>
      <Pending query={query} />
      {query.value && alerts.length === 0 && <p class="card row muted">{words.noHistory}</p>}
      {alerts.length > 0 && (
        <ul class="card history" ref={list}>
          {alerts.map(({ id, kind, instanceId, time, title, body, details = body, quiet }) => (
            <li key={id} class="row" tabIndex={-1} aria-current={id === destination.alertId || undefined}>
              <div class="line">
                <strong class="grow">{title[state.language]}</strong>
                {quiet && <Badge tone="neutral">{words.quiet}</Badge>}
                <small class="muted figure">{formatMoment(time, state.language)}</small>
              </div>
              <p>{details[state.language]}</p>
              {kind === 'token-rejected' && rejected.some((instance) => instance.id === instanceId) && (
                <ReplaceTokenButton class="link" instanceId={instanceId} />
              )}
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
