import { expect, test } from 'vitest';
import { wordedPrompt } from '../../common/worded-prompt.ts';

function worded(language, action: string, lines = []) {
  const call = { action, tool: 'tool', toolClass: 'two-step', arguments: lines, preview: [] };
  return wordedPrompt({ instance: 'i', domain: 'd', app: 'a', layout: 'dialog', calls: [call] }, language)
    .calls[0];
}

test.each([
  ['Pause campaign', 'Mettre en pause la campagne'],
  ['Reset campaign stats', 'Remettre à zéro les statistiques de la campagne'],
  ['Set flow weights', 'Définir les poids du flux'],
  ['Delete traffic source', 'Supprimer la source de trafic'],
  ['Bulk pause campaigns', 'Mettre en pause les campagnes'],
  ['Delete campaign forever', 'Delete campaign forever'],
  ['Delete all campaigns', 'Delete all campaigns'],
  ['Supprimer la campagne', 'Supprimer la campagne'],
])('in French, "%s" reads "%s"', (action, french) => {
  expect(worded('fr', action).action).toBe(french);
  expect(worded('en', action).action).toBe(action);
});

test('known labels and booleans are put in the person’s words, and every other value is left alone', () => {
  const lines = [
    { depth: 0, label: 'Campaign id', value: '120210458812345671' },
    { depth: 0, label: 'Is active', before: 'true', value: 'false' },
    { depth: 1, label: 'Sub source', value: '“true”' },
    { depth: 0, label: 'Name', value: 'campaign' },
    { depth: 0, label: 'Campaign ids', value: '1, 2' },
  ];
  expect(worded('fr', 'x', lines).arguments).toEqual([
    { depth: 0, label: 'ID de la campagne', value: '120210458812345671' },
    { depth: 0, label: 'Actif', before: 'oui', value: 'non' },
    lines[2],
    { depth: 0, label: 'Nom', value: 'campaign' },
    { depth: 0, label: 'ID des campagnes', value: '1, 2' },
  ]);
  expect(worded('en', 'x', lines).arguments[1]).toEqual({
    depth: 0,
    label: 'Is active',
    before: 'yes',
    value: 'no',
  });
});
