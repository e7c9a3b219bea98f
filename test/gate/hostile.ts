import { Script } from 'node:vm';

const LENGTH = 1_000_000;
/** Far more than linear work needs, and far less than quadratic work does. */
const PATIENCE_MS = 20_000;

/** Megabytes of what makes patterns backtrack: runs of one thing, near misses, and openings that never close. */
export const HOSTILE_TEXTS = [
  'a|A|aA|1| |\n|.|. |\\|"|{|[ |?|?a|://a:|_|é|`|\u202e|\\u005c|\\u0041',
  'call |requires |exige |expire|confirm|delete|budget|old_',
  'confirm_token|confirm_token=|confirm_token (|confirm_token: a1b2 |confirm_token="',
]
  .flatMap((units) => units.split('|'))
  .flatMap((unit) => {
    const run = unit.repeat(LENGTH / unit.length);
    return unit.length === 1 ? [`${run}!`, `confirm_token=a${run}!`] : [`${run}!`];
  });

/** Interrupts work that hangs, which a test's own time limit cannot do. */
export function withoutHanging(work: () => unknown) {
  return new Script('work()').runInNewContext({ work }, { timeout: PATIENCE_MS });
}
