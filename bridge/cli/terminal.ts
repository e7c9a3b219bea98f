import { createInterface } from 'node:readline/promises';
import { text } from 'node:stream/consumers';
import { cliError, words } from './words.ts';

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

/** One secret for each prompt: asked for unseen in a terminal, or else read from stdin, one to a line. */
export async function readSecrets(prompts: string[]): Promise<string[]> {
  if (!process.stdin.isTTY) {
    const lines = (await text(process.stdin)).split(/\r\n|\r|\n/).filter((line) => line.trim() !== '');
    if (lines.length > prompts.length)
      throw cliError('usage', (say) => say.tooManyLines(lines.length, prompts.length));
    return lines;
  }
  const secrets: string[] = [];
  for (const prompt of prompts)
    secrets.push(await readLine(undefined, prompt).finally(() => console.error()));
  return secrets;
}

/** Anything but a typed yes is a no. */
export async function confirm(question: string, signal?: AbortSignal): Promise<boolean> {
  const answer = await readLine(process.stderr, `${question} ${words.yesOrNo} `, signal);
  return /^(?:y|yes|o|oui)$/i.test(answer.trim());
}
