import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { recordLinesOf, warningsOf } from '../../common/approval-text.ts';
import type { PromptPage } from '../../common/ipc.ts';
import { promptMessages } from '../../common/messages/prompts.ts';
import type { Line } from '../../common/prompts.ts';
import { ApproveButton, Checklist } from './checklist.tsx';
import { Frame } from './frame.tsx';
import { Lines } from './lines.tsx';

/** Roughly, in rows: one line can hold a thousand names. */
const lengthOf = (lines: Line[]): number =>
  lines.reduce((rows, { value }) => rows + 1 + Math.floor(value.length / 80), 0);

/** A checklist, or the whole of a call that its dialog had to cut. */
export function Approval({ page }: { page: Extract<PromptPage, { kind: 'approval' }> }): VNode {
  const { language, prompt } = page;
  const [call] = prompt.calls;
  const [grant, setGrant] = useState(page.grant);
  if (prompt.layout === 'checklist' || !call) return <Checklist page={page} />;
  const words = promptMessages[language];
  // The shorter comes first, so that it is not buried.
  const parts = [
    { heading: words.columns.change, lines: recordLinesOf(call) },
    { heading: words.preview, lines: call.preview },
    { heading: words.arguments, lines: call.arguments },
    { heading: words.wholeReply, lines: call.wholeReply ?? [] },
  ]
    .filter(({ lines }) => lines.length > 0)
    .sort((one, other) => lengthOf(one.lines) - lengthOf(other.lines));
  return (
    <Frame
      page={page}
      heading={call.headline}
      tool={call.tool}
      startOnCancel
      buttons={<ApproveButton positions={[0]} label={words.approve} grant={grant} />}
    >
      {prompt.grantOffer && (
        <label class="grant">
          <input type="checkbox" checked={grant} onChange={() => setGrant(!grant)} />
          {words.grant(prompt.grantOffer.limit)}
        </label>
      )}
      <div class="card call">
        {warningsOf(call, language).map((warning) => (
          <p class="warning">⚠ {warning}</p>
        ))}
        {parts.map(({ heading, lines }) => (
          <div>
            <h2>{heading}</h2>
            <Lines lines={lines} language={language} />
          </div>
        ))}
      </div>
    </Frame>
  );
}
