import { applyEdits, format, parseTree, type Node } from 'jsonc-parser';
import { shorten, visibleText } from '../../../common/plain-text.ts';

// Both work on the JSON text: JSON.parse would round 18-digit ids.

/** On one line: `campaign_id: 9, name: "FR Nutra"`. */
export function argumentsLine(json: string): string {
  const start = shorten(json, 300);
  const source = ({ offset, length }: Node): string => start.slice(offset, offset + length);
  const pairs = (parseTree(start)?.children ?? []).map(({ children: [key, value] = [] }) =>
    key && value ? `${key.value}: ${source(value)}` : '…',
  );
  return visibleText(pairs.join(', '));
}

export function argumentsIndented(json: string): string {
  const edits = format(json, undefined, { insertSpaces: true, tabSize: 2, eol: '\n' });
  return applyEdits(json, edits).split('\n').map(visibleText).join('\n');
}
