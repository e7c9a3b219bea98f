import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { warningsOf } from '../../common/approval-text.ts';
import type { PromptPage } from '../../common/ipc.ts';
import type { Language } from '../../common/language.ts';
import { promptMessages } from '../../common/messages/prompts.ts';
import type { CallSummary } from '../../common/prompts.ts';
import { Frame } from './frame.tsx';
import { Lines } from './lines.tsx';

export function ApproveButton({
  positions,
  label,
  grant,
}: {
  positions: number[];
  label: string;
  grant?: boolean;
}): VNode {
  return (
    <button
      type="button"
      class="primary"
      disabled={positions.length === 0}
      onClick={() => window.promptWindow.reply({ action: 'approve', positions, grant })}
    >
      {label}
    </button>
  );
}

interface RowProps {
  call: CallSummary;
  language: Language;
  ticked: boolean;
  onTick(): void;
  onSeen(): void;
}

/** Nothing in a row is cut: what does not fit on one line takes more. */
function Row({ call, language, ticked, onTick, onSeen }: RowProps): VNode {
  const end = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (seen) => seen.some(({ isIntersecting }) => isIntersecting) && onSeen(),
      { root: document.querySelector('main') },
    );
    if (end.current) observer.observe(end.current);
    return () => observer.disconnect();
  }, []);
  const lines = useMemo(() => [...call.changes, ...call.preview, ...call.otherArguments], [call]);
  return (
    <tr class={call.deletes ? 'grave' : undefined}>
      <td>
        <label class="option" title={[call.tool, call.id?.argument].filter(Boolean).join(' · ')}>
          <input type="checkbox" checked={ticked} onChange={onTick} />
          <span>
            {call.headline} {call.id && <small class="muted">#{call.id.value}</small>}
          </span>
        </label>
      </td>
      <td>
        {warningsOf(call, language).map((warning) => (
          <p class="row-warning">⚠ {warning}</p>
        ))}
        <Lines lines={lines} language={language} />
        <div ref={end} />
      </td>
      <td>
        {[call.figures?.value, ...call.notes].map((text) => text && <p class="figures muted">{text}</p>)}
      </td>
    </tr>
  );
}

export function Checklist({ page }: { page: Extract<PromptPage, { kind: 'approval' }> }): VNode {
  const { language } = page;
  const words = promptMessages[language];
  const { calls, heading } = page.prompt;
  // Deletions, then warnings, come first, and each takes a tick of the person's own.
  const gravity = calls.map((call) => (call.deletes ? 2 : Math.sign(warningsOf(call, language).length)));
  const order = [...calls.entries()].sort(([one], [other]) => (gravity[other] ?? 0) - (gravity[one] ?? 0));
  const [ticked, setTicked] = useState(gravity.map((level) => level === 0));
  const [seen, setSeen] = useState(calls.map(() => false));
  const positions = [...calls.keys()].filter((at) => ticked[at]);
  const allSeen = positions.every((at) => seen[at]);
  const all = positions.length === calls.length;
  return (
    <Frame
      page={page}
      heading={heading}
      tool=""
      startOnCancel
      hint={allSeen ? words.checklistHint : words.unseen}
      buttons={
        <ApproveButton positions={allSeen ? positions : []} label={words.approveCount(positions.length)} />
      }
    >
      <table class="checklist">
        <thead>
          <tr>
            <th>
              <label class="option">
                <input
                  type="checkbox"
                  checked={all}
                  indeterminate={!all && positions.length > 0}
                  onChange={() => setTicked(calls.map(() => !all))}
                />
                {words.tickAll}
              </label>
            </th>
            <th>{words.columns.change}</th>
            <th>{words.columns.figures}</th>
          </tr>
        </thead>
        <tbody>
          {order.map(([at, call]) => (
            <Row
              key={at}
              call={call}
              language={language}
              ticked={ticked[at] === true}
              onTick={() => setTicked(ticked.with(at, !ticked[at]))}
              onSeen={() => setSeen((before) => before.with(at, true))}
            />
          ))}
        </tbody>
      </table>
    </Frame>
  );
}
