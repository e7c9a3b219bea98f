import { applyEdits, parseTree, type Edit, type Node } from 'jsonc-parser';

// jsonc-parser's own `modify` reformats the lines around an edit and drops the comments beside a removed member.
// These functions take only positions from it.

/** Keys from the root to a member. */
export type MemberPath = readonly [...string[], string];

/** A member is written twice, so which one the person means is unknown. */
export class DuplicateMember extends Error {
  constructor(
    readonly key: string,
    readonly offset: number,
  ) {
    super(`Duplicate member ${key}`);
  }
}

/** Sets a member of a valid JSONC object, creating its parents. No other character changes, a comma aside. */
export function withMember(text: string, path: MemberPath, value: unknown): string {
  const { parent, member, missing } = descend(text, path);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const newline = /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';
  const root = rootOf(parent);
  const spansLines = (node: Node): boolean => /[\r\n]/.test(text.slice(node.offset, endOf(node)));
  const last = parent.children?.at(-1);
  const multiline = last ? spansLines(parent) : root === parent || spansLines(root);
  const outer = indentationAt(text, parent.offset);
  const sibling = member ?? last;
  const indentation = sibling ? indentationAt(text, sibling.offset) : outer + unit;
  const print = (item: unknown): string =>
    multiline
      ? JSON.stringify(item, null, unit).replaceAll('\n', newline + indentation)
      : JSON.stringify(item);
  const nest = (keys: string[]): unknown => keys.reduceRight((inner, key) => ({ [key]: inner }), value);

  const old = member?.children?.[1];
  if (old)
    return applyEdits(text, [{ offset: old.offset, length: old.length, content: print(nest(missing)) }]);

  const [key, ...deeper] = missing;
  const closing = endOf(parent) - 1;
  const offset = text.slice(0, closing).trimEnd().length;
  const trailingComma = last !== undefined && commaAfter(text, last) !== undefined;
  const added = `${JSON.stringify(key)}:${multiline ? ' ' : ''}${print(nest(deeper))}${trailingComma ? ',' : ''}`;
  const closingLine = /[\r\n]/.test(text.slice(offset, closing)) ? '' : newline + outer;
  const inserted = multiline ? newline + indentation + added + closingLine : added;
  const comma = last && !trailingComma ? endOf(last) : undefined;
  const before =
    comma === undefined ? text.slice(0, offset) : `${text.slice(0, comma)},${text.slice(comma, offset)}`;
  return before + inserted + text.slice(offset);
}

/** Removes a member with its comma and its lines. Comments around it stay. */
export function withoutMember(text: string, path: MemberPath): string {
  const { parent, member, missing } = descend(text, path);
  if (!member || missing.length > 0) return text;
  const siblings = parent.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const ownComma = commaAfter(text, member);
  const comma = ownComma ?? (previous && commaAfter(text, previous));
  const end = ownComma === endOf(member) ? ownComma + 1 : endOf(member);

  const inside = text.slice(parent.offset + 1, member.offset) + text.slice(end, endOf(parent) - 1);
  if (inside.trim() === '')
    return applyEdits(text, [{ offset: parent.offset, length: parent.length, content: '{}' }]);

  // The line break before the member may end a comment, so it goes only if another follows.
  const start = /^[ \t]*[\r\n]/.test(text.slice(end))
    ? text.slice(0, member.offset).trimEnd().length
    : member.offset;
  const edits: Edit[] = [{ offset: start, length: end - start, content: '' }];
  if (comma !== undefined && comma !== end - 1) edits.push({ offset: comma, length: 1, content: '' });
  return applyEdits(text, edits);
}

/** Follows `path` as far as objects go. `missing` is what remains below `member` or, without one, below `parent`. */
function descend(text: string, path: MemberPath): { parent: Node; member?: Node; missing: string[] } {
  let parent = parseTree(text, [], { allowTrailingComma: true });
  for (const [depth, key] of path.entries()) {
    if (parent?.type !== 'object') break;
    const members: Node[] = parent.children?.filter((child) => child.children?.[0]?.value === key) ?? [];
    // Of two sections with one name, hosts read the last.
    const member = members.at(-1);
    if (!member) return { parent, missing: path.slice(depth) };
    const value = member.children?.[1];
    const missing = path.slice(depth + 1);
    if (missing.length === 0 && members.length > 1) throw new DuplicateMember(key, member.offset);
    if (missing.length === 0 || value?.type !== 'object') return { parent, member, missing };
    parent = value;
  }
  throw new Error('Only a JSON object can be edited');
}

function commaAfter(text: string, member: Node): number | undefined {
  const gap = /(?:\s|\/\/[^\r\n]*|\/\*[^]*?\*\/)*/y;
  gap.lastIndex = endOf(member);
  gap.test(text);
  return text[gap.lastIndex] === ',' ? gap.lastIndex : undefined;
}

function indentationAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? '';
}

function rootOf(node: Node): Node {
  return node.parent ? rootOf(node.parent) : node;
}

function endOf(node: Node): number {
  return node.offset + node.length;
}
