import { createHash } from 'node:crypto';
import * as z from 'zod';
import {
  alwaysAsks,
  MODES,
  TOOL_CLASSES,
  TOOL_RULES,
  type Mode,
  type ToolChanges,
  type ToolClass,
  type ToolRule,
  type Treatment,
} from '../../common/rules.ts';
import { StoredFile, type DamageListener } from '../store/stored-file.ts';
import type { Tool, ToolList } from '../upstream/catalogue.ts';
import { stringify } from '../wire/json.ts';
import { treatmentOf } from '../gate/policy.ts';
import { classOf, isWeaker } from '../classify/tool-class.ts';

/** Lists rather than objects keyed by name, because a server chooses the names. */
const storedRules = z.object({
  mode: z.enum(MODES),
  needsReview: z.boolean(),
  rules: z.array(z.object({ tool: z.string(), rule: z.enum(TOOL_RULES) })),
  /** Tools that should have previewed and ran instead. */
  askFirst: z.array(z.string()),
  /** The strictest class seen since the person last accepted, and the definition they accepted (empty if none). */
  seen: z.array(z.object({ tool: z.string(), toolClass: z.enum(TOOL_CLASSES), accepted: z.string() })),
});

interface Seen {
  toolClass: ToolClass;
  accepted: string;
}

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

/** One instance's mode, per-tool rules, and memory of how its tools were classed. */
export class Rulebook {
  mode: Mode = 'standard';
  needsReview = false;
  /** Rises with every edit, so that what was derived from the rules can be kept until then. */
  revision = 0;
  private rules = new Map<string, ToolRule>();
  private askFirst = new Set<string>();
  private seen = new Map<string, Seen>();
  private readonly file: StoredFile<z.infer<typeof storedRules>>;

  /** Rules that are missing for an existing instance were lost, just as damaged ones were. */
  constructor(
    path: string,
    isNew: boolean,
    onDamage: DamageListener,
    private readonly changed: () => void,
  ) {
    this.file = new StoredFile(path, storedRules, onDamage);
    const stored = this.file.read();
    if (stored) {
      [this.mode, this.needsReview, this.askFirst] = [
        stored.mode,
        stored.needsReview,
        new Set(stored.askFirst),
      ];
      this.rules = new Map(stored.rules.map(({ tool, rule }) => [tool, rule]));
      this.seen = new Map(stored.seen.map(({ tool, ...seen }) => [tool, seen]));
    } else if (!isNew) {
      [this.mode, this.needsReview] = ['read-only', true];
    }
  }

  classOf(tool: Tool | undefined): ToolClass {
    if (!tool || this.askFirst.has(tool.name)) return 'destructive';
    const { toolClass } = factsOf(tool);
    const before = this.seen.get(tool.name)?.toolClass ?? toolClass;
    if (!isWeaker(toolClass, before)) return toolClass;
    // Without its token in the schema, a tool can no longer be trusted to preview.
    return before === 'two-step' ? 'destructive' : before;
  }

  ruleOf(name: string): ToolRule {
    return this.rules.get(name) ?? 'default';
  }

  treatmentOf(name: string, toolClass: ToolClass): Treatment {
    return treatmentOf(toolClass, this.mode, this.ruleOf(name));
  }

  setMode(mode: Mode): Promise<void> {
    [this.mode, this.needsReview] = [mode, false];
    return this.save();
  }

  setRule(tools: Tool[], rule: ToolRule): Promise<void> {
    for (const tool of tools) {
      if (rule === 'default') this.rules.delete(tool.name);
      else if (rule !== 'allow' || !alwaysAsks(this.classOf(tool))) this.rules.set(tool.name, rule);
    }
    return this.save();
  }

  distrustPreview(name: string): Promise<void> {
    this.askFirst.add(name);
    return this.save();
  }

  /** Notes a list that the server gave. The first is the baseline for all later changes. */
  async observe(list: ToolList): Promise<void> {
    if (this.seen.size === 0) return this.accept(list);
    let stricter = false;
    for (const tool of list.tools.values()) {
      const { toolClass } = factsOf(tool);
      const before = this.seen.get(tool.name);
      if (before && !isWeaker(before.toolClass, toolClass)) continue;
      this.seen.set(tool.name, { toolClass, accepted: before?.accepted ?? '' });
      stricter = true;
    }
    if (stricter) await this.save();
  }

  accept(list: ToolList): Promise<void> {
    // A removed tool's class is remembered, so that it cannot come back weaker.
    for (const seen of this.seen.values()) seen.accepted = '';
    for (const tool of list.tools.values()) {
      const { toolClass, digest } = factsOf(tool);
      this.seen.set(tool.name, { toolClass, accepted: digest });
    }
    return this.save();
  }

  changesIn(list: ToolList | undefined): ToolChanges {
    if (!list || this.seen.size === 0) return NO_CHANGES;
    const removed = [...this.seen]
      .filter(([name, { accepted }]) => accepted && !list.tools.has(name))
      .map(([name]) => name);
    const changes: ToolChanges = { added: [], removed, changed: [], weakened: [] };
    for (const tool of list.tools.values()) {
      const { toolClass, digest } = factsOf(tool);
      const before = this.seen.get(tool.name);
      if (before && isWeaker(toolClass, before.toolClass)) changes.weakened.push(tool.name);
      else if (!before?.accepted) changes.added.push(tool.name);
      else if (before.accepted !== digest) changes.changed.push(tool.name);
    }
    return changes;
  }

  settled(): Promise<void> {
    return this.file.settled();
  }

  private save(): Promise<void> {
    this.revision++;
    this.changed();
    return this.file.write({
      mode: this.mode,
      needsReview: this.needsReview,
      rules: [...this.rules].map(([tool, rule]) => ({ tool, rule })),
      askFirst: [...this.askFirst],
      seen: [...this.seen].map(([tool, seen]) => ({ tool, ...seen })),
    });
  }
}
