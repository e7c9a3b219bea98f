import { countEn, countFr, defineMessages } from '../language.ts';
import type { Treatment } from '../rules.ts';

type Counts = Record<Treatment, number>;

const total = (counts: Counts): number => Object.values(counts).reduce((sum, count) => sum + count, 0);
const listed = (parts: (string | 0)[]): string => parts.filter(Boolean).join(', ');

/** What the mode and the rules make of an instance's tools. */
export const toolCountMessages = defineMessages(
  (counts: Counts) =>
    `${countEn(total(counts), 'tool', 'tools')}${total(counts) > 0 ? ': ' : ''}${listed([
      counts.runs && countEn(counts.runs, 'runs freely', 'run freely'),
      counts.asks && countEn(counts.asks, 'asks you first', 'ask you first'),
      counts.relabels &&
        countEn(counts.relabels, 'asks unless it only renames', 'ask unless they only rename'),
      counts.blocked && countEn(counts.blocked, 'is blocked', 'are blocked'),
    ])}`,
  (counts) =>
    `${countFr(total(counts), 'outil', 'outils')}${total(counts) > 0 ? '\u00a0: ' : ''}${listed([
      counts.runs && countFr(counts.runs, 's’exécute librement', 's’exécutent librement'),
      counts.asks && countFr(counts.asks, 'demande votre accord', 'demandent votre accord'),
      counts.relabels &&
        countFr(
          counts.relabels,
          'demande votre accord sauf pour renommer',
          'demandent votre accord sauf pour renommer',
        ),
      counts.blocked && countFr(counts.blocked, 'est bloqué', 'sont bloqués'),
    ])}`,
);
