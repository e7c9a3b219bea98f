import { createHash } from 'node:crypto';
import {
  alwaysAsks,
  DEFAULT_LIMIT,
  type Mode,
  type ToolChanges,
  type ToolClass,
  type ToolRule,
} from '../../common/rules.ts';
import { classOf, isGraver } from '../classify/tool-class.ts';
import { groupOf } from '../classify/tool-group.ts';
import { mutex } from '../store/mutex.ts';
import { StoredFile, type DamageListener } from '../store/stored-file.ts';
import type { Tool, ToolList } from '../upstream/catalogue.ts';
import { stringify } from '../wire/json.ts';
import {
  emptyRules,
  fromStored,
  RULES_FORMAT,
  toStored,
  type Rules,
  type StoredRules,
} from './rules-file.ts';

export interface AmountChange {
  /** The record and its field. */
  key: string;
  before: number;
  after: number;
}

const BASELINE_LIFE_MS = 24 * 3_600_000;
const NO_CHANGES: ToolChanges = { added: [], removed: [], changed: [], weakened: [] };

const facts = new WeakMap<Tool, { toolClass: ToolClass; digest: string }>();

function factsOf(tool: Tool): { toolClass: ToolClass; digest: string } {
  const known = facts.get(tool) ?? {
    toolClass: classOf(tool.definition),
    digest: createHash('sha256').update(stringify(tool.definition)).digest('base64url').slice(0, 16),
  };
  facts.set(tool, known);
  return known;
}

function isRecent({ time }: { time: number }): boolean {
  return Date.now() - time < BASELINE_LIFE_MS;
}

function acceptIn({ seen }: Rules, list: ToolList): void {
  // A removed tool's class is remembered, so that it cannot come back weaker.
  for (const before of seen.values()) before.accepted = '';
  for (const tool of list.tools.values()) {
    const { toolClass, digest } = factsOf(tool);
    seen.set(tool.name, { toolClass, accepted: digest });
  }
}

/** One instance's mode, per-tool rules, and memory of how its tools were classed and how they behaved. */
export class Rulebook {
  /** Rises with every edit, so that what was derived from the rules can be kept until then. */
  revision = 0;
  private readonly state: Rules;
  private readonly file: StoredFile<StoredRules>;
  private readonly exclusive = mutex();

  constructor(
    path: string,
    isNew: boolean,
    onDamage: DamageListener,
    private readonly changed: () => void,
  ) {
    this.file = new StoredFile(path, RULES_FORMAT, onDamage);
    this.state = fromStored(this.file.read() ?? emptyRules(isNew));
  }

  get mode(): Mode {
    return this.state.mode;
  }

  get needsReview(): boolean {
    return this.state.needsReview;
  }

  /** A tool that the catalogue lacks is destructive. */
  classOf(tool: Tool | undefined): ToolClass {
    if (!tool || this.skippedPreview(tool.name)) return 'destructive';
    const before = this.graverClassOf(tool);
    // Without its token in the schema, a tool can no longer be trusted to preview.
    if (before) return before === 'two-step' ? 'destructive' : before;
    return this.hasRedeemed(tool) ? 'two-step' : factsOf(tool).toolClass;
  }

  /** The tool's own rule, or else its group's. */
  ruleOf(name: string): ToolRule {
    const { rules, groups } = this.state;
    return rules.get(name) ?? (groups.size > 0 ? this.groupRuleOf(groupOf(name)) : 'default');
  }

  ownRuleOf(name: string): ToolRule {
    return this.state.rules.get(name) ?? 'default';
  }

  groupRuleOf(group: string): ToolRule {
    return this.state.groups.get(group) ?? 'default';
  }

  /** In percent. Null if the tool's Allow rule has none. */
  limitOf(name: string): number | null {
    return this.state.rules.has(name) ? (this.state.limits.get(name) ?? null) : DEFAULT_LIMIT;
  }

  /**
   * The largest move of any amount, in percent. Each is measured from its current value and from its oldest baseline
   * of the last 24 hours, so that small steps cannot add up past a limit.
   */
  largestMove(changes: AmountChange[]): number {
    const moves = changes.flatMap(({ key, before, after }) => {
      const first = this.state.baselines.find((each) => each.key === key && isRecent(each));
      return [before, first?.before ?? before].map((from) =>
        after === from ? 0 : (100 * Math.abs(after - from)) / Math.abs(from),
      );
    });
    // Rounded, or 0.2 → 0.25 would come out just over 25.
    return Number(Math.max(0, ...moves).toFixed(6));
  }

  /** An unasked change counts towards the limit. One that the person approved starts the count afresh. */
  async noteAmounts(changes: AmountChange[], approved: boolean): Promise<void> {
    const keys = new Set(changes.map(({ key }) => key));
    if (approved ? !this.state.baselines.some(({ key }) => keys.has(key)) : keys.size === 0) return;
    const kept = this.state.baselines.filter((each) => isRecent(each) && !(approved && keys.has(each.key)));
    this.state.baselines = [
      ...kept,
      ...(approved ? [] : changes.map(({ key, before }) => ({ key, before, time: Date.now() }))),
    ];
    await this.save();
  }

  skippedPreview(name: string): boolean {
    return this.state.askFirst.has(name);
  }

  hasRedeemed(tool: Tool): boolean {
    return this.state.redeemed.get(tool.name) === factsOf(tool).digest;
  }

  setMode(mode: Mode): Promise<void> {
    return this.edit((state) => Object.assign(state, { mode, needsReview: false }));
  }

  setRule(tools: Tool[], rule: ToolRule, limit: number | null = DEFAULT_LIMIT): Promise<void> {
    return this.edit(({ rules, limits }) => {
      for (const tool of tools) {
        if (rule === 'allow' && limit !== null) limits.set(tool.name, limit);
        else limits.delete(tool.name);
        if (rule === 'default') rules.delete(tool.name);
        else if (rule !== 'allow' || !alwaysAsks(this.classOf(tool))) rules.set(tool.name, rule);
      }
    });
  }

  /** The bridge's own tools have no definition to weigh, and no rule but Block. */
  setBlocked(names: string[], blocked: boolean): Promise<void> {
    return this.edit(({ rules }) =>
      names.forEach((name) => (blocked ? rules.set(name, 'block') : rules.delete(name))),
    );
  }

  setGroupRule(group: string, rule: ToolRule): Promise<void> {
    return this.edit(({ groups }) => (rule === 'default' ? groups.delete(group) : groups.set(group, rule)));
  }

  trustPreview(name: string): Promise<void> {
    return this.edit(({ askFirst }) => askFirst.delete(name));
  }

  accept(list: ToolList): Promise<void> {
    return this.edit((state) => acceptIn(state, list));
  }

  noteSkippedPreview(name: string): Promise<void> {
    return this.learn(({ askFirst }) => askFirst.add(name));
  }

  async noteRedeemed(tool: Tool): Promise<void> {
    if (!this.hasRedeemed(tool))
      await this.learn(({ redeemed }) => redeemed.set(tool.name, factsOf(tool).digest));
  }

  /** Notes a list that the server gave. The first is the baseline for all later changes. */
  async observe(list: ToolList): Promise<void> {
    if (this.state.seen.size === 0) return this.learn((state) => acceptIn(state, list));
    const news = [...list.tools.values()].filter((tool) => {
      const before = this.state.seen.get(tool.name);
      const { toolClass, digest } = factsOf(tool);
      // The accepted definition can change class too, when a release classes differently.
      if (before?.accepted === digest) return toolClass !== before.toolClass;
      return !before || isGraver(toolClass, before.toolClass);
    });
    if (news.length === 0) return;
    await this.learn(({ seen, rules }) => {
      for (const tool of news) {
        const { toolClass, digest } = factsOf(tool);
        const accepted = seen.get(tool.name)?.accepted ?? '';
        // The person allowed the tool as it was, by its own rule or by its group's.
        if (accepted !== digest && seen.has(tool.name)) {
          if (rules.get(tool.name) === 'allow') rules.delete(tool.name);
          if (this.ruleOf(tool.name) === 'allow') rules.set(tool.name, 'ask');
        }
        seen.set(tool.name, { toolClass, accepted });
      }
    });
  }

  changesIn(list: ToolList | undefined): ToolChanges {
    const { seen } = this.state;
    if (!list || seen.size === 0) return NO_CHANGES;
    const removed = [...seen]
      .filter(([name, { accepted }]) => accepted && !list.tools.has(name))
      .map(([name]) => name);
    const changes: ToolChanges = { added: [], removed, changed: [], weakened: [] };
    for (const tool of list.tools.values()) {
      const accepted = seen.get(tool.name)?.accepted;
      if (this.graverClassOf(tool)) changes.weakened.push(tool.name);
      else if (!accepted) changes.added.push(tool.name);
      else if (accepted !== factsOf(tool).digest) changes.changed.push(tool.name);
    }
    return changes;
  }

  settled(): Promise<void> {
    return this.exclusive(() => this.file.settled());
  }

  /** The class that a tool keeps, after its definition has weakened, until the person accepts that. */
  private graverClassOf(tool: Tool): ToolClass | undefined {
    const before = this.state.seen.get(tool.name);
    const { toolClass, digest } = factsOf(tool);
    return before && before.accepted !== digest && isGraver(before.toolClass, toolClass)
      ? before.toolClass
      : undefined;
  }

  /** The person's edit is in force only once it is saved, so the window never shows a rule that a restart would lose. */
  private edit(change: (state: Rules) => unknown): Promise<void> {
    return this.exclusive(async () => {
      const draft = structuredClone(this.state);
      change(draft);
      await this.file.write(toStored(draft));
      this.apply(change);
    });
  }

  /** What the server has shown is in force at once, even if it cannot be saved. */
  private learn(change: (state: Rules) => unknown): Promise<void> {
    this.apply(change);
    return this.save();
  }

  private save(): Promise<void> {
    return this.exclusive(() => this.file.write(toStored(this.state))).catch(() => undefined);
  }

  private apply(change: (state: Rules) => unknown): void {
    change(this.state);
    this.revision++;
    this.changed();
  }
}
