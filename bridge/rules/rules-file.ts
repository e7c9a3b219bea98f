import * as z from 'zod';
import {
  MODES,
  TOOL_CLASSES,
  TOOL_RULES,
  type Mode,
  type ToolClass,
  type ToolRule,
} from '../../common/rules.ts';
import type { FileFormat } from '../store/stored-file.ts';

/** Lists rather than objects keyed by name, because a server chooses the names. */
const schema = z.object({
  mode: z.enum(MODES),
  needsReview: z.boolean(),
  rules: z.array(z.object({ tool: z.string(), rule: z.enum(TOOL_RULES) })),
  groups: z.array(z.object({ group: z.string(), rule: z.enum(TOOL_RULES) })),
  limits: z.array(z.object({ tool: z.string(), percent: z.number() })),
  baselines: z.array(z.object({ key: z.string(), time: z.number(), before: z.number() })),
  askFirst: z.array(z.string()),
  redeemed: z.array(z.object({ tool: z.string(), digest: z.string() })),
  seen: z.array(z.object({ tool: z.string(), toolClass: z.enum(TOOL_CLASSES), accepted: z.string() })),
});
export type StoredRules = z.infer<typeof schema>;

export const RULES_FORMAT: FileFormat<StoredRules> = {
  schema,
  // An Allow from version 1 keeps what it meant: it has no limit.
  migrations: [(version1) => ({ ...version1, groups: [], limits: [], baselines: [], redeemed: [] })],
};

export interface Rules {
  mode: Mode;
  needsReview: boolean;
  rules: Map<string, ToolRule>;
  groups: Map<string, ToolRule>;
  /** How far an Allow rule lets an amount move. A tool that is not here has no limit. */
  limits: Map<string, number>;
  /** The amounts that unasked changes replaced, oldest first. */
  baselines: StoredRules['baselines'];
  /** Tools that should have previewed and ran instead. */
  askFirst: Set<string>;
  /** Tools that have had a token redeemed, with the digest of their definition at the time. */
  redeemed: Map<string, string>;
  /** The gravest class seen since the person last accepted, and the digest that they accepted (empty if none). */
  seen: Map<string, { toolClass: ToolClass; accepted: string }>;
}

export function fromStored(stored: Partial<StoredRules>): Rules {
  const {
    mode = 'standard',
    needsReview = false,
    rules = [],
    groups = [],
    limits = [],
    baselines = [],
    askFirst = [],
    redeemed = [],
    seen = [],
  } = stored;
  return {
    mode,
    needsReview,
    rules: new Map(rules.map(({ tool, rule }) => [tool, rule])),
    groups: new Map(groups.map(({ group, rule }) => [group, rule])),
    limits: new Map(limits.map(({ tool, percent }) => [tool, percent])),
    baselines,
    askFirst: new Set(askFirst),
    redeemed: new Map(redeemed.map(({ tool, digest }) => [tool, digest])),
    seen: new Map(seen.map(({ tool, ...rest }) => [tool, rest])),
  };
}

export function toStored({
  mode,
  needsReview,
  rules,
  groups,
  limits,
  baselines,
  askFirst,
  redeemed,
  seen,
}: Rules): StoredRules {
  return {
    mode,
    needsReview,
    rules: [...rules].map(([tool, rule]) => ({ tool, rule })),
    groups: [...groups].map(([group, rule]) => ({ group, rule })),
    limits: [...limits].map(([tool, percent]) => ({ tool, percent })),
    baselines,
    askFirst: [...askFirst],
    redeemed: [...redeemed].map(([tool, digest]) => ({ tool, digest })),
    seen: [...seen].map(([tool, rest]) => ({ tool, ...rest })),
  };
}
