import type { ComponentChildren, VNode } from 'preact';
import { windowMessages } from '../../../common/messages/window.ts';
import type { ErrorReport } from '../../../common/user-error.ts';
import { useLanguage, useMessages } from '../context.ts';
import type { Query } from '../engine.ts';
import type { Tone } from './badge.tsx';
import { Icon } from './icon.tsx';

interface NoticeProps {
  tone: Tone;
  children: ComponentChildren;
  action?: ComponentChildren;
}

export function Notice({ tone, children, action }: NoticeProps): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon name={tone} />
      <div class="grow">{children}</div>
      {action}
    </div>
  );
}

export interface Trust {
  allowHttp?: boolean;
  pin?: string;
}

interface ProblemProps {
  problem: ErrorReport | undefined;
  /** Tries again with the person's consent, for the two problems that consent settles. */
  onTrust?(trust: Trust): void;
}

export function ProblemNotice({ problem, onTrust }: ProblemProps): VNode | null {
  const language = useLanguage();
  const words = useMessages(windowMessages);
  if (!problem) return null;
  const text = problem.text[language];
  const pin = problem.code === 'certificate-untrusted' ? problem.fingerprint : undefined;
  if (!onTrust || !(pin || problem.code === 'http-needs-consent'))
    return <Notice tone="danger">{text}</Notice>;
  return (
    <Notice tone="warning">
      <div class="stack">
        <p>{text}</p>
        {pin && (
          <p>
            <strong>{words.fingerprint}</strong>
            <code class="fingerprint">{pin}</code>
          </p>
        )}
        <p>
          <button type="button" onClick={() => onTrust(pin ? { pin } : { allowHttp: true })}>
            {pin ? words.pin : words.allowHttp}
          </button>
        </p>
      </div>
    </Notice>
  );
}

/** Stands in for an answer that has not come, or says why it will not. */
export function Pending({ query }: { query: Query<unknown> }): VNode | null {
  const words = useMessages(windowMessages);
  const language = useLanguage();
  if (!query.problem) return query.value === undefined ? <p class="pending muted">{words.loading}</p> : null;
  const retry = (
    <button type="button" onClick={query.reload}>
      {words.retry}
    </button>
  );
  return (
    <Notice tone="danger" action={retry}>
      {query.problem.text[language]}
    </Notice>
  );
}
