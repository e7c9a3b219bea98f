import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { PromptPage } from '../../common/ipc.ts';
import { promptMessages } from '../../common/messages/prompts.ts';

const URGENT_SECONDS = 15;

function TimeLeft({ page }: { page: PromptPage }): VNode {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.floor((page.deadline - now) / 1000));
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
  return (
    <span role="timer" class={seconds <= URGENT_SECONDS ? 'error' : undefined}>
      {promptMessages[page.language].timeLeft(time)}
    </span>
  );
}

interface FrameProps {
  page: PromptPage;
  heading?: string;
  tool: string;
  /** Focus starts on Cancel unless there is a field to fill in, so a stray key agrees to nothing. */
  startOnCancel: boolean;
  buttons: ComponentChildren;
  children: ComponentChildren;
}

/** What every prompt shows around its content: who asks, the time left, and Cancel. */
export function Frame({ page, heading, tool, startOnCancel, buttons, children }: FrameProps): VNode {
  const words = promptMessages[page.language];
  const { instance, domain, app } = page.prompt;
  return (
    <>
      <header>
        <h1>
          <span class="origin">
            {instance} <span class="muted">· {domain}</span>
          </span>
          {heading}
        </h1>
        <p class="muted">{words.askedBy(app, tool)}</p>
      </header>
      <main tabIndex={startOnCancel ? 0 : undefined}>{children}</main>
      <footer>
        <small class="muted">
          <TimeLeft page={page} />
          {page.waiting > 0 && <span>{words.waiting(page.waiting)}</span>}
        </small>
        <button
          type="button"
          data-first={startOnCancel || undefined}
          onClick={() => window.promptWindow.reply({ action: 'cancel' })}
        >
          {words.cancel}
        </button>
        {buttons}
      </footer>
    </>
  );
}
