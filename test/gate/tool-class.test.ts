import { describe, expect, test } from 'vitest';
import { classOf } from '../../bridge/classify/tool-class.ts';
import servers from './public-tools.json';
import { tool } from './shapes.ts';

test.each([
  ['read', 'list_campaigns getOffer search-clicks listerCampagnes get_budget list_deleted_offers get_model'],
  [
    'destructive',
    'delete_offer campaignReset revoke_key supprimer_offre réinitialise_stats get_and_clear_logs',
  ],
  ['destructive', 'flushall bulkdelete hdel zrem rmdir restore_backup'],
  ['costly', 'set_budget raiseBid update_payouts scale_winners set_postback set_offer_url set_dailybudget'],
  ['change', 'update_campaign get_or_create_tag list_then_pause restore_offer undelete_offer forbid_country'],
])('by name alone, %s: %s', (toolClass, names) => {
  for (const name of names.split(' ')) expect([name, classOf(tool(name))]).toEqual([name, toolClass]);
});

test.each([
  ['a declared token, even on a read', tool('get_export', { confirmToken: {} }), 'two-step'],
  [
    'a token deeper in the schema',
    tool('apply', { options: { properties: { confirm_token: {} } } }),
    'destructive',
  ],
  ['a page token', tool('list_rows', { next_page_token: {}, token: {} }), 'read'],
  ['a confirm flag', tool('get_export', { confirm: {} }), 'destructive'],
  ['a filter on confirmed orders', tool('list_orders', { confirmed: {} }), 'read'],
  ['Tier-2 in the description', tool('archive', {}, { description: 'Action de niveau 2.' }), 'destructive'],
  ['Tier-2 in a read’s description', tool('list_tools', {}, { description: 'Lists Tier-2 tools.' }), 'read'],
  [
    'destructiveHint',
    tool('get_x', {}, { annotations: { destructiveHint: true, readOnlyHint: true } }),
    'destructive',
  ],
  ['readOnlyHint', tool('dashboard', {}, { annotations: { readOnlyHint: true } }), 'read'],
  [
    'readOnlyHint on a deletion',
    tool('delete_x', {}, { annotations: { readOnlyHint: true } }),
    'destructive',
  ],
  ['readOnlyHint: false', tool('get_ticket', {}, { annotations: { readOnlyHint: false } }), 'change'],
])('%s', (_, definition, toolClass) => {
  expect(classOf(definition)).toBe(toolClass);
});

const ANNOTATIONS = {
  read: { readOnlyHint: true },
  destructive: { readOnlyHint: false, destructiveHint: true },
  change: { readOnlyHint: false },
};

// The verdicts were recorded from the whole definitions. Only the names are kept, and they give the same ones.
describe.each(servers)('the tools of $source', ({ labels, groups }) => {
  const tools = groups.flatMap(({ names, ...group }) => names.split(' ').map((name) => ({ name, ...group })));
  const verdicts = ({ name, label }) => ({
    asListed: classOf({ name, annotations: labels === 'model-labelled' ? undefined : ANNOTATIONS[label] }),
    withoutAnnotations: classOf({ name }),
  });

  test('no destructive one is classed as a read, with or without annotations', () => {
    const destructive = tools.filter(({ label }) => label === 'destructive');
    expect(destructive).not.toEqual([]);
    expect(destructive.filter((each) => Object.values(verdicts(each)).includes('read'))).toEqual([]);
  });

  test('all are classed as recorded', () => {
    expect(tools.map((each) => ({ ...each, ...verdicts(each) }))).toEqual(tools);
  });
});
