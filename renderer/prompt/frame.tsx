import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { PromptPage } from '../../common/ipc.ts';
import { promptMessages } from '../../common/messages/prompts.ts';
import { isolated } from '../../common/plain-text.ts';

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
  hint?: string;
  /** Otherwise the focus starts on the page itself. Either way, keys that were meant for another window agree to nothing. */
  startOnCancel: boolean;
  buttons: ComponentChildren;
  children: ComponentChildren;
}

/** What every prompt shows around its content: who asks, the time left, and Cancel. */
export function Frame({ page, heading, tool, hint, startOnCancel, buttons, children }: FrameProps): VNode {
  const words = promptMessages[page.language];
  const { instance, domain, app } = page.prompt;
  return (
    <>
      <header>
        <h1>{heading ?? words.questionFrom(instance)}</h1>
        <p class="muted">
          {[instance, domain, words.askedBy(app), tool].filter(Boolean).map(isolated).join(' · ')}
        </p>
      </header>
      <main tabIndex={0} data-first={!startOnCancel || undefined}>
        {children}
      </main>
      <footer>
        <small class="muted">
          <TimeLeft page={page} />
          {hint && <span role="status">{hint}</span>}
          {page.waiting > 0 && <span>{words.waiting(page.waiting)}</span>}
        </small>
        <button
          type="button"
          data-first={startOnCancel || undefined}
          onClick={() => window.promptWindow.reply({ action: 'cancel' })}
        >
          {page.kind === 'question' ? words.notNow : words.cancel}
        </button>
        {buttons}
      </footer>
    </>
  );
}
