import { expect, test } from 'vitest';
import { previewLines } from '../../bridge/describe/preview-lines.ts';
import { argumentLines } from '../../bridge/describe/readable-lines.ts';
import { asText } from './rig.ts';

const call = { name: 'update_offer', arguments: { offer_id: 7, payout: 12 } };
const machinery = {
  requires_confirmation: true,
  confirm_token: '[hidden]',
  expires_in_seconds: 300,
  tier: 2,
};
const shown = (preview) => asText(previewLines([{ ...machinery, preview }], call, 'en').lines);

test.each([
  ['objects', { before: { payout: 9, cap: 5 }, after: { payout: 12, cap: 5 } }, ['Payout: 9 → 12', 'Cap: 5']],
  ['a pair under its field', { payout: { from: 9, to: 12 } }, ['Payout: 9 → 12']],
  ['prefixes', { old_payout: 9, new_payout: 12, currentCap: 1, newCap: 2 }, ['Payout: 9 → 12', 'Cap: 1 → 2']],
  ['French suffixes', { budget_avant: 9, budget_après: 12 }, ['Budget: 9 → 12']],
  [
    'rows',
    { changes: [{ field: 'payout', old_value: 9, new_value: 12 }] },
    ['Changes (1):', '  Payout: 9 → 12'],
  ],
  ['lists', { pays: { avant: ['FR', 'BE'], après: ['FR'] } }, ['Pays: FR, BE → FR']],
  ['a removal', { before: { cap: 5 }, after: { note: '' } }, ['Cap: 5 → —', 'Note: — → “”']],
])('before and after given as %s read as before → after', (_, preview, lines) => {
  expect(shown(preview)).toEqual(lines);
});

test('a French preview gets no English label', () => {
  expect(shown({ avant: { nom: 'Été' }, après: [{ nom: 'A' }] })).toEqual([
    'Avant:',
    '  Nom: Été',
    'Après (1):',
    '  #1:',
    '    Nom: A',
  ]);
});

test('the tool’s name and the ids that the arguments give are not repeated, unless they differ', () => {
  expect(shown({ action: 'update_offer', offer_id: 7, arguments: call.arguments, name: 'Keto' })).toEqual([
    'Name: Keto',
  ]);
  expect(shown({ action: 'delete_offer', offer_id: 8 })).toEqual(['Action: delete_offer', 'Offer id: 8']);
});

test('fields that are machinery around the preview are shown inside it', () => {
  expect(shown({ expires_at: '2027-03-01', tier: 3 })).toEqual(['Expires at: 2027-03-01', 'Tier: 3']);
});

test('instructions for the model are left out, but not a warning or a figure', () => {
  const prose =
    'This is final, so call again only if sure. Call again with confirm_token=[hidden].\nTo confirm 14 deletions, retry.';
  expect(asText(previewLines([prose], call, 'en').lines)).toEqual([
    'This is final, so call again only if sure.',
    'To confirm 14 deletions, retry.',
  ]);
});

test('arguments are shown as sent, and no value can pass for another', () => {
  const args = {
    from: 'a',
    to: 'b',
    note: 'null',
    name: '1 → 2',
    tags: ['a, b', 'c'],
    none: [],
    rows: [{ id: 1 }],
  };
  expect(asText(argumentLines(args, 'en'))).toEqual([
    'From: a',
    'To: b',
    'Note: “null”',
    'Name: “1 ⟨→⟩ 2”',
    'Tags: “a, b”, c',
    'None: []',
    'Rows (1):',
    '  #1:',
    '    Id: 1',
  ]);
});

test.each([
  'To confirm the permanent deletion of this campaign and all its invoices, call again with the token.',
  'Pour confirmer la suppression des factures, rappelez cet outil.',
  'Call again to confirm удаление.',
])('a sentence for the model that holds a fact is shown: %s', (sentence) => {
  expect(previewLines(['Offer 7.', sentence], call, 'en')).toMatchObject({
    lines: [{}, { value: sentence }],
    abridged: false,
  });
});

test('pure procedure is left to the details view, and a text that comes twice is shown once', () => {
  const message =
    'This deletes Keto. NEXT STEP — REQUIRED: present this to the user and wait for their explicit approval. Then call update_offer again with confirm: true and confirmationToken: "[hidden]".';
  const { lines, abridged } = previewLines([{ message, confirm_token: '[hidden]' }, message], call, 'en');
  expect([asText(lines), abridged]).toEqual([['This deletes Keto.'], true]);
});
