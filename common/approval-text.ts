import type { Language } from './language.ts';
import { promptMessages } from './messages/prompts.ts';
import { shorten, visibleText } from './plain-text.ts';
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
const ROWS = 18;
const DEEPEST_INDENT = 6;
const NAME_LENGTH = 120;

export function clockTime(time: number): string {
  return new Date(time).toTimeString().slice(0, 5);
}

export function repeatWarning({ repeat }: CallSummary, language: Language): string | undefined {
  return repeat && promptMessages[language][repeat.kind](clockTime(repeat.time));
}

/** Prose from a server keeps its paragraphs, but no other control character. */
export function proseLines(text: string): Line[] {
  return text.split(/\r?\n/).map((value) => ({ depth: 0, label: '', value: visibleText(value) }));
}

function lineText({ label, value, before }: Line, language: Language): string {
  const shown = before === undefined ? value : `${before} → ${value}`;
  return label ? promptMessages[language].labelled(label, shown).trimEnd() : shown;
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
  for (const line of lines) {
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
  origin: PromptOrigin,
  about: { action: string; tool: string },
  body: { paragraphs: string[][]; cut: boolean },
  { language, waiting }: DialogSetting,
): DialogText {
  const words = promptMessages[language];
  let cut = body.cut;
  const name = (text: string): string => {
    cut ||= text.length > NAME_LENGTH;
    return shorten(text, NAME_LENGTH);
  };
  const message = `${name(origin.instance)} · ${name(origin.domain)}\n${name(about.action)}`.trimEnd();
  const footer = [
    words.askedBy(name(origin.app), name(about.tool)),
    ...(waiting > 0 ? [words.waiting(waiting)] : []),
  ];
  const paragraphs = [...body.paragraphs, footer].filter((rows) => rows.length > 0);
  return { title, message, detail: paragraphs.map((rows) => rows.join('\n')).join('\n\n'), cut };
}

export function approvalText(origin: PromptOrigin, call: CallSummary, setting: DialogSetting): DialogText {
  const { language, rows = ROWS } = setting;
  const words = promptMessages[language];
  const block = (lines: Line[], room: number): Block => fit(lines, room, language, '   ');
  const remaining = (used: Block): number => rows - used.rows.length;
  // The arguments keep half of the room if they need it, so that no preview can push them out of sight.
  const preview = block(call.preview, remaining(block(call.arguments, Math.floor(rows / 2))));
  const given = block(call.arguments, remaining(preview));
  const warning = repeatWarning(call, language);
  const paragraphs = [
    warning ? [`⚠ ${warning}`] : [],
    preview.rows.length > 0 ? [words.preview, ...preview.rows] : [],
    given.rows.length > 0 ? [words.arguments, ...given.rows] : [words.noArguments],
  ];
  return compose(
    words.approvalTitle,
    origin,
    call,
    { paragraphs, cut: preview.cut || given.cut || call.wholeReply !== undefined },
    setting,
  );
}

export function questionText(prompt: QuestionPrompt, setting: DialogSetting): DialogText {
  const { language, rows = ROWS } = setting;
  const message = fit(proseLines(prompt.question.message), rows, language, '');
  const about = { action: '', tool: visibleText(prompt.subject) };
  const body = { paragraphs: [message.rows], cut: message.cut };
  return compose(promptMessages[language].questionTitle, prompt, about, body, setting);
}
