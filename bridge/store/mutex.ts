export type Mutex = <Value>(work: () => Promise<Value>) => Promise<Value>;

/** Returns a function that runs work one piece at a time, in order. A failure reaches only its own caller. */
export function mutex(): Mutex {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const done = last.then(work);
    last = done.catch(() => undefined);
    return done;
  };
}
