import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { repeatWarning } from '../../common/approval-text.ts';
import type { PromptPage } from '../../common/ipc.ts';
import { promptMessages } from '../../common/messages/prompts.ts';
import type { CallSummary, Line } from '../../common/prompts.ts';
import { Frame } from './frame.tsx';
import { Lines } from './lines.tsx';

type ApprovalPage = Extract<PromptPage, { kind: 'approval' }>;

/** Roughly, in rows: one line can hold a thousand names. */
const lengthOf = (lines: Line[]): number =>
  lines.reduce((rows, { value }) => rows + 1 + Math.floor(value.length / 80), 0);

function Call({ call, page: { language, prompt } }: { call: CallSummary; page: ApprovalPage }): VNode {
  const words = promptMessages[language];
  const warning = repeatWarning(call, language);
  const parts = [
    ...(call.preview.length > 0 ? [{ heading: words.preview, lines: call.preview }] : []),
    { heading: call.arguments.length > 0 ? words.arguments : words.noArguments, lines: call.arguments },
  ];
  // A checklist has them side by side. Here the shorter comes first, so that it is not buried.
  if (prompt.layout === 'dialog') parts.sort((one, other) => lengthOf(one.lines) - lengthOf(other.lines));
  if (call.wholeReply) parts.push({ heading: words.wholeReply, lines: call.wholeReply });
  return (
    <div class="call">
      {warning && <p class="warning">{warning}</p>}
      {parts.map(({ heading, lines }) => (
        <div>
          <h2>{heading}</h2>
          <Lines lines={lines} language={language} />
        </div>
      ))}
    </div>
  );
}

function ApproveButton({ positions, label }: { positions: number[]; label: string }): VNode {
  return (
    <button
      type="button"
      class="primary"
      disabled={positions.length === 0}
      onClick={() => window.promptWindow.reply({ action: 'approve', positions })}
    >
      {label}
    </button>
  );
}

function Checklist({ page }: { page: ApprovalPage }): VNode {
  const words = promptMessages[page.language];
  const { calls } = page.prompt;
  // Running something a second time takes a tick of the person's own.
  const [ticked, setTicked] = useState(calls.map((call) => !call.repeat));
  const positions = [...calls.keys()].filter((at) => ticked[at]);
  const all = positions.length === calls.length;
  return (
    <Frame
      page={page}
      heading={words.checklistHeading(calls.length)}
      tool=""
      startOnCancel
      buttons={<ApproveButton positions={positions} label={words.approveCount(positions.length)} />}
    >
      <div class="checklist-top">
        <label class="option">
          <input
            type="checkbox"
            checked={all}
            indeterminate={!all && positions.length > 0}
            onChange={() => setTicked(calls.map(() => !all))}
          />
          {words.tickAll}
        </label>
        <span class="muted">{words.checklistHint}</span>
      </div>
      <ul class="checklist">
        {calls.map((call, at) => (
          <li class="card">
            <label class="option">
              <input
                type="checkbox"
                checked={ticked[at]}
                aria-describedby={`call-${at}`}
                onChange={() => setTicked(ticked.with(at, !ticked[at]))}
              />
              <strong>{call.action}</strong>
              <code class="muted">{call.tool}</code>
            </label>
            <div id={`call-${at}`}>
              <Call call={call} page={page} />
            </div>
          </li>
        ))}
      </ul>
    </Frame>
  );
}

export function Approval({ page }: { page: ApprovalPage }): VNode {
  const [call] = page.prompt.calls;
  if (page.prompt.layout === 'checklist' || !call) return <Checklist page={page} />;
  return (
    <Frame
      page={page}
      heading={call.action}
      tool={call.tool}
      startOnCancel
      buttons={<ApproveButton positions={[0]} label={promptMessages[page.language].approve} />}
    >
      <div class="card">
        <Call call={call} page={page} />
      </div>
    </Frame>
  );
}
