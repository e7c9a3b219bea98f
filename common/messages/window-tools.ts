import { countEn, countFr, defineMessages } from '../language.ts';
import type { ToolClass, ToolRule, Treatment } from '../rules.ts';

export const toolMessages = defineMessages(
  {
    search: 'Search the tools',
    cost: (exposed: number, total: number, tokens: number) =>
      `Claude sees ${exposed} of ${countEn(total, 'tool', 'tools')}, about ${countEn(tokens, 'token', 'tokens')} of its context. Blocking frees some.`,
    tool: 'Tool',
    tokens: 'Tokens',
    treatment: 'When called',
    anyTreatment: 'Any effect',
    treatments: {
      runs: 'Runs',
      relabels: 'Asks, except to rename',
      asks: 'Asks you',
      blocked: 'Blocked',
    } satisfies Record<Treatment, string>,
    rule: 'Rule',
    ruleOf: (tool: string) => `Rule for ${tool}`,
    rules: { default: 'Default', ask: 'Ask', block: 'Block', allow: 'Allow' } satisfies Record<
      ToolRule,
      string
    >,
    classHints: {
      'two-step': 'Trackily shows a preview first. It never runs without your approval.',
      destructive: 'Deletes or resets something. It never runs without your approval.',
      read: 'Only looks at your data.',
      costly: 'Touches a budget, a bid, a payout or where your traffic goes.',
      change: 'Creates or edits something.',
    } satisfies Record<ToolClass, string>,
    allowed: {
      change: 'Runs, unless it touches money or deletes',
      costly: 'Runs, unless it deletes',
      limited: (limit: number) => `Runs if the amount is seen to stay within ±${limit}\u00a0% a day`,
      unlimited: 'Runs for any amount',
    },
    limitOf: (tool: string) => `Limit for ${tool}`,
    noLimit: 'No limit',
    ruleOfGroup: (group: string) => `Rule for the group ${group}`,
    groupHint: 'A group’s rule covers its tools that have none of their own, and those added later.',
    asGroup: 'As its group',
    skippedPreview: 'It once ran without showing its preview, so you are asked before it is called.',
    trustPreview: 'Trust its preview again',
    selectAll: 'Select all the tools shown',
    shown: (count: number) => countEn(count, 'tool', 'tools'),
    selected: (count: number) => countEn(count, 'tool selected', 'tools selected'),

    setRule: 'Rule for the selected tools',
    noMatch: 'No tool matches',
    noTools: 'This token gives no tool',
    noToolsHint: 'Give it more scopes in Trackily, or replace it in Overview.',
    noInstanceHint: 'Once Trackily is set up, you choose here what Claude may do by itself.',
  },
  {
    search: 'Rechercher un outil',
    cost: (exposed, total, tokens) =>
      `Claude voit ${countFr(exposed, 'outil', 'outils')} sur ${total}, soit environ ${countFr(tokens, 'token', 'tokens')}. En bloquer allège son contexte.`,
    tool: 'Outil',
    tokens: 'Tokens',
    treatment: 'À l’appel',
    anyTreatment: 'Tous les effets',
    treatments: {
      runs: 'S’exécute',
      relabels: 'Demande, sauf pour renommer',
      asks: 'Demande',
      blocked: 'Bloqué',
    },
    rule: 'Règle',
    ruleOf: (tool) => `Règle de ${tool}`,
    rules: { default: 'Par défaut', ask: 'Demander', block: 'Bloquer', allow: 'Autoriser' },
    classHints: {
      'two-step': 'Trackily montre d’abord un aperçu. Jamais exécuté sans votre accord.',
      destructive: 'Supprime ou réinitialise quelque chose. Jamais exécuté sans votre accord.',
      read: 'Ne fait que consulter vos données.',
      costly: 'Touche à un budget, une enchère, un payout ou à la destination du trafic.',
      change: 'Crée ou modifie quelque chose.',
    },
    allowed: {
      change: 'S’exécute, sauf argent ou suppression',
      costly: 'S’exécute, sauf suppression',
      limited: (limit) => `S’exécute si l’écart, vérifié, reste sous ±${limit}\u00a0% par jour`,
      unlimited: 'S’exécute pour tout montant',
    },
    limitOf: (tool) => `Limite de ${tool}`,
    noLimit: 'Sans limite',
    ruleOfGroup: (group) => `Règle du groupe ${group}`,
    groupHint: 'La règle d’un groupe vaut pour ses outils sans règle propre, et pour ceux à venir.',
    asGroup: 'Comme le groupe',
    skippedPreview:
      'Il s’est déjà exécuté sans montrer d’aperçu : votre accord est demandé avant de l’appeler.',
    trustPreview: 'Se fier de nouveau à son aperçu',
    selectAll: 'Sélectionner tous les outils affichés',
    shown: (count) => countFr(count, 'outil', 'outils'),
    selected: (count) => countFr(count, 'outil sélectionné', 'outils sélectionnés'),

    setRule: 'Règle des outils sélectionnés',
    noMatch: 'Aucun outil ne correspond',
    noTools: 'Ce jeton ne donne accès à aucun outil',
    noToolsHint: 'Donnez-lui plus de droits dans Trackily, ou remplacez-le dans Vue d’ensemble.',
    noInstanceHint: 'Une fois Trackily configuré, vous choisirez ici ce que Claude peut faire seul.',
  },
);
