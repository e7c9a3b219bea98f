import { createInterface } from 'node:readline/promises';
import { text } from 'node:stream/consumers';
import { words } from './words.ts';

/** Empty if the person ends the input instead of answering. */
function readLine(
  output: NodeJS.WriteStream | undefined,
  prompt: string,
  signal?: AbortSignal,
): Promise<string> {
  const lines = createInterface({ input: process.stdin, output, terminal: true, signal });
  // In raw mode Ctrl-C is only a key.
  lines.on('SIGINT', () => {
    process.stdin.setRawMode(false);
    process.kill(process.pid, 'SIGINT');
  });
  if (!output) process.stderr.write(prompt);
  return new Promise<string>((resolve) => {
    lines.once('close', () => resolve(''));
    lines.question(prompt).then(resolve, () => resolve(''));
  }).finally(() => lines.close());
}

export async function readToken(): Promise<string> {
  if (!process.stdin.isTTY) return text(process.stdin);
  return readLine(undefined, words.tokenPrompt).finally(() => console.error());
}

/** Anything but a typed yes is a no. */
export async function confirm(question: string, signal?: AbortSignal): Promise<boolean> {
  const answer = await readLine(process.stderr, `${question} ${words.yesOrNo} `, signal);
  return /^(?:y|yes|o|oui)$/i.test(answer.trim());
}
