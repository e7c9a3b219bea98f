import { confirm } from '../bridge/cli/terminal.ts';
import { language } from '../bridge/cli/words.ts';
import { approvalText } from '../common/approval-text.ts';
import type { Person } from '../common/prompts.ts';

import { say, tell } from './narration.ts';

/** Asks in the terminal, in the words of the native dialog. With no terminal, declines. */
export const terminalPerson: Person = {
  async approve(prompt, { waiting, signal, shown }) {
    const approved: number[] = [];
    for (const [position, call] of prompt.calls.entries()) {
      const { title, message, detail } = approvalText(prompt, call, { language, waiting, rows: Infinity });
      tell([title, message, detail].join('\n\n'), '   │ ');
      shown();
      if (!process.stdin.isTTY) tell(say.nobodyToAsk, '   ');
      else if (await confirm(`   ${say.approve}`, signal)) approved.push(position);
    }
    return { positions: approved };
  },
  // No step of the walk-through makes the server ask a question.
  ask: async () => ({ action: 'cancel' }),
  openLink: async () => undefined,
};
