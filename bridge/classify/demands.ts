import type { Json, JsonObject } from '../wire/json.ts';
import { anyOf, keyTest, oneOf } from './vocabulary.ts';

/**
 * From the surest to the least sure. An order can be `pending` confirmation and an ad can await `approval`,
 * and in both cases the call has run.
 */
type Demand = 'required' | 'pending' | 'approval';

const DEMAND_NAMES: [Demand, (name: string) => boolean][] = [
  [
    'required',
    keyTest(
      '(?:requires?|needs?|requiert|necessite)(?:user|human)?confirm(?:ation)?',
      '(?:e|err|error)?confirm(?:ation)?(?:required|needed|requise|necessaire)',
    ),
  ],
  [
    'pending',
    keyTest('(?:awaiting|pending|enattentede)(?:user|human)?confirmation', 'confirmationpending|aconfirmer'),
  ],
  [
    'approval',
    keyTest(
      '(?:requires?|needs?|awaiting|pending)(?:user|human)?approval',
      'approval(?:required|needed|pending)',
    ),
  ],
];

const isStatusKey = keyTest(
  'status|statut|state|etat|code|errorcode|error|erreur|type|kind|reason|result|outcome',
);

/** What a member demands, whether as `requires_confirmation: true` or as `status: "confirmation_required"`. */
export function demandOf(key: string, value: Json | undefined): Demand | undefined {
  const isFlag = value === true || value === 1;
  if (!isFlag && !(typeof value === 'string' && isStatusKey(key))) return undefined;
  const name = isFlag ? key : value;
  return DEMAND_NAMES.find(([, isNamed]) => isNamed(name))?.[0];
}

export function demandsIn(object: JsonObject): Demand[] {
  return Object.entries(object).flatMap(([key, value]) => demandOf(key, value) ?? []);
}

export const SAYS_CONFIRMATION_IS_NEEDED = anyOf(
  /confirmation[\s_](?:is\s)?(?:required|needed)/,
  /(?:requires?|needs?|awaiting)[\s_](?:\w{1,20}\s)?confirmation/,
  /\bare you sure\b/,
  /confirmation\s(?:est\s)?(?:requise|n[ée]cessaire|obligatoire)/,
  /(?:n[ée]cessite|requiert|exige|attente\sde)\s(?:\S{1,20}\s)?confirmation/,
  /[êe]tes-vous s[ûu]r/,
);

export const SAYS_CALL_AGAIN = anyOf(
  /\b(?:call|run|invoke|send|submit)\b[^.\n]{0,60}\bagain\b/,
  /\bre-?(?:call|run|invoke|send|submit|issue|try)\b/,
  /\brepeat\s(?:the|this)\b/,
  /\b(?:r[ée]?appel|relan[cç]|renvo[iy]|r[ée]ex[ée]cut|r[ée]p[ée]t)e[rz]?\b/,
  /(?:à|de)\snouveau/,
);

/** Not a demand by itself: "a link was sent to confirm the address" reports a success. */
export const SAYS_TO_CONFIRM = anyOf(
  /\bto\s(?:confirm|proceed|execute|continue)\b/,
  /\bpour\s(?:confirmer|continuer|ex[ée]cuter|valider)\b/,
);

/** "Set confirm to true", "avec confirm=true". */
export const SAYS_SET_THE_FLAG = /\b(?:confirm\w{0,12}|yes)\W{1,4}(?:(?:to|à)\W{1,2})?true\b/i;

export const SAYS_PREVIEW = /\bpreview\b|\baper[çc]u\b/i;

const DONE = oneOf(
  'created|updated|saved|deleted|removed|added|paused|resumed|archived|done|success(?:fully)?',
  '(?:créé|modifié|enregistré|supprimé|ajouté|archivé)e?s?|succès',
);
const NOT_YET = oneOf(
  'will|would|be|not|no|nothing|cannot|once|if|preview|confirm[a-z]*',
  'sera|seront|serait|être|va|vont|ne|pas|rien|aucune?|si|aperçu',
);

/** Whether a text opens as a receipt does: "Campaign updated", "Offre supprimée". What follows may quote anyone. */
export function reportsSuccess(text: string): boolean {
  const [opening = ''] = text.slice(0, 80).split(/[.:!\n"“«[{]/);
  const words = opening.toLowerCase().split(/\P{L}+/u);
  return (
    (words.some((word) => DONE.test(word)) || /\p{L} mise?s? à jour\s*$/u.test(opening)) &&
    !words.some((word) => NOT_YET.test(word))
  );
}
