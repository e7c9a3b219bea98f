import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ToolState } from '../../../common/app-state.ts';
import { toolMessages } from '../../../common/messages/window-tools.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { shorten, visibleText } from '../../../common/plain-text.ts';
import { alwaysAsks, type ToolRule } from '../../../common/rules.ts';
import { useLanguage, useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { ClassBadge } from '../parts/class-badge.tsx';
import { optionsOf, Select } from '../parts/controls.tsx';
import { ProblemNotice } from '../parts/notice.tsx';

/** Allow comes last, so that arrow keys never pass through it, and is left out where the promise applies. */
function rulesFor(tools: ToolState[], names: Record<ToolRule, string>): [ToolRule, string][] {
  const promised = tools.some((tool) => alwaysAsks(tool.toolClass));
  const own = tools.some((tool) => tool.isOwn);
  return optionsOf(names).filter(
    ([rule]) => (rule !== 'allow' || !promised) && (!own || rule === 'default' || rule === 'block'),
  );
}

const LIMITS = [10, 25, 50, 100];

/** What the mode and the rules really let through. */
function effectOf({ treatment, toolClass, limit }: ToolState, words: (typeof toolMessages)['en']): string {
  if (treatment !== 'runs' || toolClass === 'read') return words.treatments[treatment];
  if (limit === undefined) return words.allowed[toolClass === 'costly' ? 'costly' : 'change'];
  return limit === null ? words.allowed.unlimited : words.allowed.limited(limit);
}

interface ToolRowProps {
  tool: ToolState;
  ticked: boolean;
  onTick(ticked: boolean): void;
  onRule(rule: ToolRule, limit?: number | null): void;
  onTrustPreview(): void;
}

function ToolRow({ tool, ticked, onTick, onRule, onTrustPreview }: ToolRowProps): VNode {
  const words = useMessages(toolMessages);
  const name = visibleText(tool.name);
  const description = visibleText(shorten(tool.description.replace(/\s+/g, ' '), 1000));
  return (
    <tr class={ticked ? 'ticked' : undefined}>
      <td>
        <input type="checkbox" aria-label={name} checked={ticked} onChange={() => onTick(!ticked)} />
      </td>
      <td>
        <details>
          <summary>
            <span class="one-line tool-name">{name}</span>
            <small class="one-line muted">{description}</small>
          </summary>
          <small>{words.classHints[tool.toolClass]}</small>
        </details>
        {tool.skippedPreview && (
          <small>
            {words.skippedPreview}{' '}
            <button class="link" onClick={onTrustPreview}>
              {words.trustPreview}
            </button>
          </small>
        )}
      </td>
      <td>
        <ClassBadge toolClass={tool.toolClass} />
      </td>
      <td class="figure muted">{tool.tokens.toLocaleString(useLanguage())}</td>
      <td class={tool.treatment}>{effectOf(tool, words)}</td>
      <td>
        <Select
          label={words.ruleOf(name)}
          value={tool.rule}
          options={rulesFor(
            [tool],
            tool.group.rule === 'default' ? words.rules : { ...words.rules, default: words.asGroup },
          )}
          onValue={onRule}
        />
        {tool.rule === 'allow' && tool.limit !== undefined && (
          <Select<number | null>
            label={words.limitOf(name)}
            value={tool.limit}
            options={[...LIMITS.map((limit) => [limit, `±${limit}\u00a0%`] as const), [null, words.noLimit]]}
            onValue={(limit) => onRule('allow', limit)}
          />
        )}
      </td>
    </tr>
  );
}

const FIRST_ROWS = 20;

/** How many rows to draw: those in sight at once, then three times as many with each frame. */
function useRowsDrawn(total: number): number {
  const [drawn, setDrawn] = useState(FIRST_ROWS);
  useEffect(() => setDrawn(Math.max(FIRST_ROWS, Math.min(total, 3 * drawn))), [total, drawn]);
  return drawn;
}

export function ToolTable({ instanceId, tools }: { instanceId: string; tools: ToolState[] }): VNode {
  const words = useMessages(toolMessages);
  const action = useAction();
  const [ticked, setTicked] = useState<string[]>([]);
  // A tool that a filter hides is never edited.
  const selected = tools.filter((tool) => ticked.includes(tool.name));
  const all = selected.length === tools.length;

  const groups = [...new Map(tools.map(({ group }) => [group.key, group])).values()];
  let rowsLeft = useRowsDrawn(tools.length);

  function setRule(targets: ToolState[], rule: ToolRule, limit?: number | null): void {
    void action.run('tools.setRule', { instanceId, tools: targets.map((tool) => tool.name), rule, limit });
  }

  /** Clears the ticks, so that the next click cannot edit a tool that a filter hid and has shown again. */
  function setRuleOfSelected(rule: ToolRule): void {
    setRule(selected, rule);
    setTicked([]);
  }

  return (
    <>
      <div class="line bulk" role="group" aria-label={words.setRule}>
        <strong role="status">
          {selected.length > 0 ? words.selected(selected.length) : words.shown(tools.length)}
        </strong>
        <span class="muted grow">{selected.length === 0 && words.groupHint}</span>
        {selected.length > 0 &&
          rulesFor(selected, words.rules).map(([rule, label]) => (
            <button key={rule} onClick={() => setRuleOfSelected(rule)}>
              {label}
            </button>
          ))}
      </div>
      <ProblemNotice problem={action.problem} />
      <div class="card table tools">
        <table>
          <thead>
            <tr>
              <th>
                <input
                  type="checkbox"
                  aria-label={words.selectAll}
                  checked={all}
                  indeterminate={!all && selected.length > 0}
                  onChange={() => setTicked(all ? [] : tools.map((tool) => tool.name))}
                />
              </th>
              <th>{words.tool}</th>
              <th>{useMessages(windowMessages).kind}</th>
              <th>{words.tokens}</th>
              <th>{words.treatment}</th>
              <th>{words.rule}</th>
            </tr>
          </thead>
          {groups.map((group) => {
            const members = tools.filter((tool) => tool.group.key === group.key);
            const drawn = members.slice(0, rowsLeft);
            rowsLeft -= drawn.length;
            if (drawn.length === 0) return null;
            return (
              <tbody key={group.key}>
                <tr class="group">
                  <th scope="rowgroup" colSpan={4}>
                    {group.label}
                  </th>
                  <td colSpan={2}>
                    <Select
                      label={words.ruleOfGroup(group.label)}
                      value={group.rule}
                      options={rulesFor(
                        members.filter((tool) => tool.isOwn),
                        words.rules,
                      )}
                      onValue={(rule) =>
                        action.run('tools.setGroupRule', { instanceId, group: group.key, rule })
                      }
                    />
                  </td>
                </tr>
                {drawn.map((tool) => (
                  <ToolRow
                    key={tool.name}
                    tool={tool}
                    ticked={ticked.includes(tool.name)}
                    onTick={(on) =>
                      setTicked(on ? [...ticked, tool.name] : ticked.filter((name) => name !== tool.name))
                    }
                    onRule={(rule, limit) => setRule([tool], rule, limit)}
                    onTrustPreview={() => action.run('tools.trustPreview', { instanceId, tool: tool.name })}
                  />
                ))}
              </tbody>
            );
          })}
        </table>
      </div>
    </>
  );
}
