import type { Language } from './language.ts';
import { listMessages } from './messages/lists.ts';
import { promptMessages } from './messages/prompts.ts';
import { isolated, shorten, visibleText } from './plain-text.ts';
import type { CallSummary, Line, PromptOrigin, QuestionPrompt } from './prompts.ts';

/** The plain text of a native dialog, or of a prompt in a terminal. */
export interface DialogText {
  title: string;
  message: string;
  detail: string;
  /** Something did not fit, and is marked as cut. The person must be able to see it whole elsewhere. */
  cut: boolean;
}

export interface DialogSetting {
  language: Language;
  waiting: number;
  /** Rows for the preview and arguments together. The default fits a laptop's screen; Infinity cuts none. */
  rows?: number;
}

interface Block {
  rows: string[];
  cut: boolean;
}

const COLUMNS = 60;
const ROWS = 20;
const MAX_WARNINGS = 4;
const DEEPEST_INDENT = 6;
const NAME_LENGTH = 120;

export function clockTime(time: number): string {
  return new Date(time).toTimeString().slice(0, 5);
}

export function warningsOf({ warnings, repeat }: CallSummary, language: Language): string[] {
  return repeat ? [promptMessages[language][repeat.kind](clockTime(repeat.time)), ...warnings] : warnings;
}

/** What changes in the record, its figures, and what could not be looked up. */
export function recordLinesOf({ changes, figures, notes }: CallSummary): Line[] {
  return [
    ...changes,
    ...(figures ? [figures] : []),
    ...notes.map((value) => ({ depth: 0, label: '', value })),
  ];
}

/** Prose from a server keeps its paragraphs, but no other control character. */
export function proseLines(text: string): Line[] {
  return text.split(/\r?\n/).map((value) => ({ depth: 0, label: '', value: visibleText(value) }));
}

export function lineText({ label, value, before, remark }: Line, language: Language): string {
  const change = before === undefined ? isolated(value) : `${isolated(before)} → ${isolated(value)}`;
  const shown = remark ? `${change}  (${remark})` : change;
  return label ? listMessages[language].labelled(isolated(label), shown).trimEnd() : shown;
}

/** Two long values, such as addresses, are easier to compare one above the other. */
function stacked(line: Line, language: Language): Line[] {
  if (line.before === undefined || lineText(line, language).length <= COLUMNS - 6) return [line];
  const depth = line.depth + 1;
  return [
    { depth: line.depth, label: line.label, value: '' },
    { depth, label: '', value: line.before },
    { depth, label: '', value: `→ ${line.value}`, remark: line.remark },
  ];
}

/** Breaks at a space where there is one. Later rows hang, so that a long value cannot pass for another line. */
function* wrap(text: string, indent: string, hang: string): Generator<string> {
  const width = COLUMNS - indent.length;
  const row = new RegExp(`.{1,${width}}$|.{${width >> 1},${width}} |.{1,${width}}`, 'gsu');
  if (text === '') yield '';
  for (const match of text.matchAll(row)) yield indent + (match.index > 0 ? hang : '') + match[0].trimEnd();
}

function fit(lines: Line[], room: number, language: Language, margin: string): Block {
  const rows: string[] = [];
  for (const line of lines.flatMap((each) => stacked(each, language))) {
    const indent = margin.repeat(1 + Math.min(line.depth, DEEPEST_INDENT));
    for (const row of wrap(lineText(line, language), indent, margin)) {
      if (rows.length === room) {
        return { rows: [...rows.slice(0, -1), margin + promptMessages[language].cut], cut: true };
      }
      rows.push(row);
    }
  }
  return { rows, cut: false };
}

function compose(
  title: string,
  message: string,
  paragraphs: string[][],
  cut: boolean,
  origin: PromptOrigin,
  subject: string[],
  { language, waiting }: DialogSetting,
): DialogText {
  const words = promptMessages[language];
  const name = (text: string): string => {
    cut ||= text.length > NAME_LENGTH;
    return isolated(shorten(text, NAME_LENGTH));
  };
  const footer = [
    `${name(origin.instance)} · ${name(origin.domain)} · ${words.askedBy(name(origin.app))}`,
    subject.filter(Boolean).map(name).join(' · '),
    waiting > 0 ? words.waiting(waiting) : '',
  ].filter(Boolean);
  const detail = [...paragraphs, footer]
    .filter((rows) => rows.length > 0)
    .map((rows) => rows.join('\n'))
    .join('\n\n');
  return { title, message, detail, cut };
}

/** Only a warning starts at the margin with ⚠. All that a server or a model wrote is indented. */
export function approvalText(origin: PromptOrigin, call: CallSummary, setting: DialogSetting): DialogText {
  const { language, rows = ROWS } = setting;
  const words = promptMessages[language];
  const warnings = warningsOf(call, language);
  const shownWarnings = rows === Infinity ? warnings : warnings.slice(0, MAX_WARNINGS);
  const parts = [recordLinesOf(call), call.preview, call.otherArguments];
  // Each part keeps its share of the room if it needs it, so that none can push another out of sight.
  const shares = parts.map(
    (lines) => fit(lines, Math.floor(rows / parts.length), language, '   ').rows.length,
  );
  let spare = rows - shares.reduce((sum, share) => sum + share);
  const blocks = parts.map((lines, at) => {
    const block = fit(lines, (shares[at] ?? 0) + spare, language, '   ');
    spare -= block.rows.length - (shares[at] ?? 0);
    return block;
  });
  const headings = [[], [words.preview], [words.arguments]];
  const paragraphs = [
    shownWarnings.map((warning) => `⚠ ${warning}`),
    ...blocks.map((block, at) => (block.rows.length > 0 ? [...(headings[at] ?? []), ...block.rows] : [])),
  ];
  const cut =
    blocks.some((block) => block.cut) ||
    shownWarnings.length < warnings.length ||
    call.wholeReply !== undefined;
  return compose(
    words.approvalTitle,
    call.headline,
    paragraphs,
    cut,
    origin,
    [call.tool, call.id ? `${call.id.argument} ${call.id.value}` : ''],
    setting,
  );
}

export function questionText(prompt: QuestionPrompt, setting: DialogSetting): DialogText {
  const { language, rows = ROWS } = setting;
  const message = fit(proseLines(prompt.question.message), rows, language, '');
  const words = promptMessages[language];
  return compose(
    words.questionTitle,
    prompt.heading ?? words.questionFrom(shorten(prompt.instance, NAME_LENGTH)),
    [message.rows],
    message.cut,
    prompt,
    [visibleText(prompt.subject)],
    setting,
  );
}

/** A macOS alert centres its text. That would hide the indent which tells a server's words from the bridge's. */
export function withMarkedIndents(detail: string): string {
  return detail.replace(/^ +/gm, (indent) => '│ '.repeat(Math.ceil(indent.length / 3)));
}
