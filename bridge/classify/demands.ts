import type { Json, JsonObject } from '../wire/json.ts';
import { keyTest } from './vocabulary.ts';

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
