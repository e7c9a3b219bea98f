import type { Decision } from '../../common/activity.ts';
import { localize } from '../../common/language.ts';
import { watchMessages } from '../../common/messages/watches.ts';
import { readQuantity } from '../../common/numbers.ts';
import type { Answer, Question } from '../../common/prompts.ts';
import { UserError } from '../../common/user-error.ts';
import { conditionsText, matchText } from '../../common/watch-text.ts';
import {
  MAX_CONDITIONS,
  type RecordCondition,
  type RecordRule,
  type WatchProposal,
} from '../../common/watches.ts';
import { errorFor, type Prompted } from '../elicitation/unanswered.ts';
import { UpstreamError } from '../upstream/upstream-error.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { isObject, numberOf, objectOf, stringify, textOf, type Json, type JsonObject } from '../wire/json.ts';
import { decodeJsonText } from '../wire/parse-json.ts';
import { textResult, type Reply } from '../wire/rpc.ts';
import { invalidArguments, type BridgeTool, type ToolContext } from './bridge-tool.ts';
import { BRIDGE_TOOLS } from './tool-names.ts';

const SIDES = ['above', 'below'] as const;
const MATCHES_FOR_MODEL = 25;
const EXAMPLE =
  '{"kind": "campaign", "where": [{"field": "roi", "below": 0}, {"field": "spend", "above": 100}]}';

/** Some hosts send a number as text. */
function limitIn(value: Json | undefined): number | undefined {
  const { reading } = readQuantity(textOf(value));
  const limit = numberOf(value) ?? (reading.kind === 'number' ? reading.value : undefined);
  return Number.isFinite(limit) ? limit : undefined;
}

/** One entry may give both limits, for a range. */
function conditionsIn(entry: JsonObject): RecordCondition[] | undefined {
  const field = textOf(entry['field']);
  const given = Object.keys(entry).filter((key) => key !== 'field' && entry[key] !== null);
  const conditions = SIDES.flatMap((side) => {
    const limit = limitIn(entry[side]);
    return limit === undefined ? [] : [{ field, side, limit }];
  });
  return field && conditions.length > 0 && conditions.length === given.length ? conditions : undefined;
}

/** The rule, or what is wrong with the arguments. A key that was ignored would make another watch than was meant. */
function ruleIn({ kind, where = null, skip_paused: skipPaused, ...others }: JsonObject): RecordRule | string {
  const [unknown] = Object.keys(others);
  if (unknown !== undefined)
    return `There is no argument ${stringify(unknown.slice(0, 60))}: a watch covers every record of a kind.`;
  if (!textOf(kind)) return 'Give "kind", such as "campaign".';
  if (typeof (skipPaused ?? false) !== 'boolean') return 'Give "skip_paused" as true or false.';
  const decoded = decodeJsonText(where);
  const entries = Array.isArray(decoded) ? decoded : isObject(decoded) ? [decoded] : [];
  const each = entries.map((entry) => conditionsIn(objectOf(decodeJsonText(entry))));
  const faulty = each.indexOf(undefined);
  if (faulty >= 0)
    return `Condition ${faulty + 1} must have only a "field", and a number as "below" or "above".`;
  const conditions = each.flatMap((some) => some ?? []);
  if (conditions.length === 0 || conditions.length > MAX_CONDITIONS)
    return `Give "where" as a list of 1 to ${MAX_CONDITIONS} conditions.`;
  return { kind: textOf(kind), where: conditions, skipPaused: skipPaused === true };
}

function reportOn({
  status,
  rule,
  matches,
  intervalSeconds,
  muted,
}: Exclude<WatchProposal, { status: 'invalid' }>): Reply {
  const done =
    status === 'new' ? 'The person approved, and the watch is added.' : 'The person already has this watch.';
  const effect = muted
    ? 'It is muted, so it gives no notification.'
    : 'They get a desktop notification for each record that comes to match, while their computer is awake. It changes nothing in Trackily.';
  return textResult(
    stringify({
      summary: `${done} ${effect} They can edit, mute or remove it under Alerts in Trackily Bridge.`,
      watch: `any ${rule.kind} with ${conditionsText(rule.where, 'en')}`,
      checked_every_seconds: intervalSeconds,
      records: matches.total,
      matching_now: matches.count,
      first_matches: matches.records.slice(0, MATCHES_FOR_MODEL).map((record) => matchText(record, 'en')),
      warning: matches.problem?.en,
    }),
  );
}

async function addWatch(
  { instance, caller, record }: ToolContext,
  asked: RecordRule,
): Promise<Reply | BridgeError> {
  const proposal = await instance.watchSource.propose?.(asked);
  if (!proposal) return new BridgeError('app-not-running', 'Trackily Bridge is still starting.');
  if (proposal.status === 'invalid') return invalidArguments(proposal.advice);
  if (proposal.status === 'exists') return reportOn(proposal);
  const question: Question = { kind: 'form', message: proposal.question[instance.language()], fields: [] };
  const action = localize(watchMessages, (words) => words.addWatch);
  const prompt = {
    ...instance.origin(caller.app),
    subject: BRIDGE_TOOLS.watch,
    heading: action[instance.language()],
    question,
  };
  caller.waiting(true);
  const answer = await instance.prompts.ask(prompt, caller, {
    instanceId: instance.id,
    instance: instance.name,
    actions: [action],
  });
  const decision = decisionIn(answer);
  if (record) record.decision = decision;
  if (answer.kind !== 'answered') return errorFor(answer);
  if (decision !== 'approved')
    return new BridgeError('declined', 'The person declined this watch on their desktop.');
  await proposal.add();
  return reportOn(proposal);
}

function decisionIn(answer: Prompted<Answer>): Decision {
  if (answer.kind === 'answered') return answer.value.action === 'accept' ? 'approved' : 'declined';
  return answer.kind === 'expired' || answer.kind === 'cancelled' ? answer.kind : 'blocked';
}

export const watch: BridgeTool = {
  name: BRIDGE_TOOLS.watch,
  isRead: true,
  summary: 'Asks the person to add an alert on every record of a kind, such as campaign.',
  annotations: { readOnlyHint: false, destructiveHint: false },
  define(instance) {
    const properties = {
      field: {
        type: 'string',
        description:
          'A number of the record: roi, profit, spend, conversions, or any other that its list gives.',
      },
      below: { type: 'number' },
      above: { type: 'number' },
    };
    const items = { type: 'object', properties, required: ['field'] };
    return {
      description: `Asks the person to add a watch on ${instance}: a desktop notification whenever any record of a kind, present or future, meets all the conditions. Use it for "tell me if…", "préviens-moi si…", "alerte-moi quand…". For a campaign that loses money: ${EXAMPLE}. The person approves it on their desktop, so call it once. A watch only reads and notifies.`,
      inputSchema: {
        type: 'object',
        properties: {
          kind: {
            type: 'string',
            description: 'campaign, offer, landing, flow, or another kind that the tracker lists.',
          },
          where: { type: 'array', items, minItems: 1, maxItems: MAX_CONDITIONS },
          skip_paused: { type: 'boolean', description: 'Leave out paused records.' },
        },
        required: ['kind', 'where'],
      },
    };
  },
  async run(context, call) {
    const asked = ruleIn(call.arguments);
    if (typeof asked === 'string') return invalidArguments(`${asked} For example: ${EXAMPLE}.`);
    try {
      return await addWatch(context, asked);
    } catch (error) {
      if (error instanceof UpstreamError || !(error instanceof UserError)) throw error;
      return textResult(`${error.message} Tell the person.`, { isError: true });
    }
  },
};
