import { createHash } from 'node:crypto';
import type { ActivityEntry } from '../../common/activity.ts';
import type { CallSummary } from '../../common/prompts.ts';
import { isObject, stringify, type Json, type JsonObject } from '../wire/json.ts';

export const REMEMBERED_MS = 10 * 60_000;

function sorted(value: Json): Json {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.keys(value)
      .toSorted()
      .map((key) => [key, sorted(value[key] ?? null)]),
  );
}

/** Equal for the same call, whatever the order of its arguments. */
export function digestOf(instanceId: string, tool: string, args: JsonObject): string {
  return createHash('sha256')
    .update(stringify([instanceId, tool, sorted(args)]))
    .digest('base64url')
    .slice(0, 22);
}

/** Which changes ran, or may have, in the last ten minutes. */
export class RecentRuns {
  private readonly runs = new Map<string, { id: string; time: number; kind: 'ran' | 'may-have-run' }[]>();

  /** A later entry with the same id replaces the earlier one. */
  note({ id, digest, decision, outcome, time, durationMs }: ActivityEntry): void {
    if (digest === undefined) return;
    const others = (this.runs.get(digest) ?? []).filter((run) => run.id !== id).slice(-3);
    const kind =
      outcome === 'ok'
        ? 'ran'
        : (outcome === 'running' && decision === 'approved') || outcome === 'outcome-unknown'
          ? 'may-have-run'
          : undefined;
    const runs = kind ? [...others, { id, kind, time: time + durationMs } as const] : others;
    this.runs.delete(digest);
    if (runs.length > 0) this.runs.set(digest, runs);
    for (const [oldest, itsRuns] of this.runs) {
      if (itsRuns.some((run) => Date.now() - run.time < REMEMBERED_MS)) break;
      this.runs.delete(oldest);
    }
  }

  repeatOf(digest: string): CallSummary['repeat'] {
    const last = this.runs.get(digest)?.at(-1);
    return last && Date.now() - last.time < REMEMBERED_MS ? { kind: last.kind, time: last.time } : undefined;
  }
}
