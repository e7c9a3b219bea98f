import type { VNode } from 'preact';
import { visibleText } from '../../../common/plain-text.ts';

interface ToolNamesProps {
  title: string;
  names: string[];
  /** The title is already on screen. */
  untitled?: boolean;
}

export function ToolNames({ title, names, untitled }: ToolNamesProps): VNode | null {
  if (names.length === 0) return null;
  return (
    <div class="section">
      {!untitled && <h3>{title}</h3>}
      <ul class="tool-names" tabIndex={0} aria-label={title}>
        {names.toSorted().map((name) => (
          <li key={name}>
            <code>{visibleText(name)}</code>
          </li>
        ))}
      </ul>
    </div>
  );
}
