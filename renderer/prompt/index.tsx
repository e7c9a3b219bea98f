import { render } from 'preact';
import type { PromptWindowApi } from '../../common/ipc.ts';
import '../theme.css';
import { Approval } from './approval.tsx';
import './prompt.css';
import { Question } from './question.tsx';

declare global {
  interface Window {
    promptWindow: PromptWindowApi;
  }
}

addEventListener('keydown', ({ key, isComposing }) => {
  if (key === 'Escape' && !isComposing) void window.promptWindow.reply({ action: 'cancel' });
});

const page = await window.promptWindow.load();
document.documentElement.lang = page.language;
render(page.kind === 'approval' ? <Approval page={page} /> : <Question page={page} />, document.body);

// The page is measured at its natural height, then held to the window's so that the buttons stay in sight.
const height = document.body.offsetHeight + 1;
document.body.classList.add('fitted');
document.querySelector<HTMLElement>('[data-first]')?.focus();
await window.promptWindow.show(height);
