import { defineMessages } from '../language.ts';

/** How dialogs, alerts and the history all join their parts. */
export const listMessages = defineMessages(
  {
    labelled: (label: string, text: string) => `${label}: ${text}`,
    more: (count: number) => `and ${count} more`,
  },
  {
    labelled: (label, text) => `${label}\u00a0: ${text}`,
    more: (count) => `et ${count} de plus`,
  },
);
