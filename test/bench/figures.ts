import { readFileSync } from 'node:fs';

function quantile(samples: number[], share: number) {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * share;
  return sorted[Math.floor(at)] + (sorted[Math.ceil(at)] - sorted[Math.floor(at)]) * (at % 1);
}

export const median = (samples: number[]) => quantile(samples, 0.5);

export function figure(value: number) {
  return Math.abs(value) >= 100
    ? Math.round(value).toLocaleString('en')
    : String(Number(value.toPrecision(3)));
}

/** The median, with the lower and upper quartiles. */
export function spread(samples: number[] | undefined, unit: string) {
  if (!samples) return '';
  const range =
    samples.length > 1 ? ` (${figure(quantile(samples, 0.25))}–${figure(quantile(samples, 0.75))})` : '';
  return `${figure(median(samples))} ${unit}`.trim() + range;
}

/** Contenders take turns within each round, and start in turn, so that drift in the machine favours none. */
export async function interleaved<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
) {
  const names = Object.keys(contenders) as Name[];
  const samples = Object.fromEntries(names.map((name) => [name, []])) as Record<Name, number[]>;
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length];
      samples[name].push(await contenders[name]());
    }
  }
  return samples;
}

/** `Pss` shares each page among the processes that map it, so it can be summed over an app's processes. */
export function memoryMb(pids: number[], kind: 'Rss' | 'Pss') {
  const kilobytes = (pid: number) =>
    Number(new RegExp(`^${kind}:\\s+(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]);
  return pids.reduce((sum, pid) => sum + kilobytes(pid), 0) / 1024;
}

export function cpuMs(pids: number[]) {
  const ticks = (pid: number) =>
    readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return pids.flatMap(ticks).reduce((sum, count) => sum + Number(count) * 10, 0);
}

export function row(...cells: string[]) {
  console.log(`| ${cells.join(' | ')} |`);
}

/** One line of the comparison. The ratio is how many times better than mcp-remote the bridge is. */
export function compare(
  measure: string,
  unit: string,
  samples: { bridge: number[]; rival: number[]; bare?: number[]; direct?: number[] },
) {
  const ratio = median(samples.rival) / median(samples.bridge);
  const times = unit === '/s' ? 1 / ratio : ratio;

  row(
    measure,
    spread(samples.bridge, unit),
    spread(samples.rival, unit),
    spread(samples.bare, unit),
    spread(samples.direct, unit),
    Number.isFinite(times) ? `${times.toFixed(1)}×` : '',
  );
}
