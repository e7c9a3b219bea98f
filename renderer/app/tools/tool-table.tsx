import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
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
  return optionsOf(names).filter(([rule]) => rule !== 'allow' || !promised);
}

interface ToolRowProps {
  tool: ToolState;
  ticked: boolean;
  onTick(ticked: boolean): void;
  onRule(rule: ToolRule): void;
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
      <td class={tool.treatment}>{words.treatments[tool.treatment]}</td>
      <td>
        <Select
          label={words.ruleOf(name)}
          value={tool.rule}
          options={rulesFor([tool], words.rules)}
          onValue={onRule}
        />
      </td>
    </tr>
  );
}

export function ToolTable({ instanceId, tools }: { instanceId: string; tools: ToolState[] }): VNode {
  const words = useMessages(toolMessages);
  const action = useAction();
  const [ticked, setTicked] = useState<string[]>([]);
  // A tool that a filter hides is never edited.
  const selected = tools.filter((tool) => ticked.includes(tool.name));
  const all = selected.length === tools.length;

  function setRule(targets: ToolState[], rule: ToolRule): void {
    void action.run('tools.setRule', { instanceId, tools: targets.map((tool) => tool.name), rule });
  }

  return (
    <>
      <div class="line bulk" role="group" aria-label={words.setRule}>
        <strong role="status">
          {selected.length > 0 ? words.selected(selected.length) : words.shown(tools.length)}
        </strong>
        <span class="muted grow">{selected.length === 0 && words.bulkHint}</span>
        {selected.length > 0 &&
          rulesFor(selected, words.rules).map(([rule, label]) => (
            <button key={rule} onClick={() => setRule(selected, rule)}>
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
          <tbody>
            {tools.map((tool) => (
              <ToolRow
                key={tool.name}
                tool={tool}
                ticked={ticked.includes(tool.name)}
                onTick={(on) =>
                  setTicked(on ? [...ticked, tool.name] : ticked.filter((name) => name !== tool.name))
                }
                onRule={(rule) => setRule([tool], rule)}
                onTrustPreview={() => action.run('tools.trustPreview', { instanceId, tool: tool.name })}
              />
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
