import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { classOfCall } from '../../bridge/classify/call-class.ts';
import { isRelabelling } from '../../bridge/classify/relabelling.ts';
import { classOf } from '../../bridge/classify/tool-class.ts';
import { verdictOn } from '../../bridge/gate/policy.ts';
import { catalogue } from '../../demo/server/tools/catalogue.ts';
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
  [
    'read',
    'get_drop_off_rate list_trash get_profit_and_loss count_clicks campaigns_list afficher_offres get_stop_loss list_imports',
  ],
  [
    'destructive',
    'run_sql merge_campaigns effacement_donnees list_remove_member delete_list get_stats_and_reset',
  ],
  ['costly', 'set_flow_weights set_offer_cap resume_campaign refund_order'],
  [
    'change',
    'list_import list_unsubscribe search_replace save_search mark_read add_to_list get_and_frobnicate frobnicate',
  ],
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
  [
    'a description that opens with a change',
    tool('get_message', {}, { description: 'Permanently deletes a message.' }),
    'destructive',
  ],
  ['two opening verbs', tool('get_ticket', {}, { description: 'Returns and consumes a ticket.' }), 'change'],
  [
    'a description that repeats a noun',
    tool('get_drop_off_rate', {}, { description: 'Drop-off rate by step.' }),
    'read',
  ],
  [
    'a description that settles a name',
    tool('list_import_jobs', {}, { description: 'Lists the jobs.' }),
    'read',
  ],
  ['a list that takes an action', tool('mailing_list', { action: {} }), 'change'],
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

/** What does the damage, for those that a name and an id alone would only relabel. */
const OVERWRITING = { id: 1, status: 'x' };
const publicTools = servers.flatMap(({ source, groups }) =>
  groups.flatMap(({ label, names }) => names.split(' ').map((name) => ({ source, label, name }))),
);

function runsUnasked({ name }) {
  const toolClass = classOf({ name });
  return [{}, OVERWRITING].some((args) => {
    const call = {
      toolClass,
      callClass: classOfCall(toolClass, {}, args),
      isRelabelling: isRelabelling(name, args),
      isTrackily: true,
      isWithinLimit: true,
      isGranted: false,
    };
    return verdictOn(call, 'standard', 'default') !== 'ask';
  });
}

describe('the tools of seven public servers, by name alone', () => {
  const labelled = (label) => publicTools.filter((each) => each.label === label);

  test('none of the 75 destructive ones runs unasked', () => {
    expect([labelled('destructive').length, labelled('destructive').filter(runsUnasked)]).toEqual([75, []]);
  });

  test('of the other changes, only one that is named as a read does', () => {
    expect(
      labelled('change')
        .filter(runsUnasked)
        .map(({ name }) => name),
    ).toEqual(['read_messages']);
  });

  test('docs/security.md gives the share of the reads that do', () => {
    expect(readFileSync('docs/security.md', 'utf8')).toContain(
      `${labelled('read').filter(runsUnasked).length} of their ${labelled('read').length} reads`,
    );
  });
});

test('every read of the simulator runs unasked, and no other tool of it does', () => {
  const entries = [...catalogue.values()];
  expect(entries.filter(({ listed }) => classOf(listed.legacy) === 'read')).toEqual(
    entries.filter(({ changes }) => !changes),
  );
});
