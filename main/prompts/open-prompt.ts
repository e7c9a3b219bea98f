let raise: (() => void) | undefined;

/** Remembers how to bring the prompt forward, for as long as it is open. */
export async function whileOpen<Value>(answer: Promise<Value>, bringBack: () => void): Promise<Value> {
  raise = bringBack;
  return answer.finally(() => {
    if (raise === bringBack) raise = undefined;
  });
}

/** Returns false if no prompt is open. */
export function raisePrompt(): boolean {
  raise?.();
  return raise !== undefined;
}
