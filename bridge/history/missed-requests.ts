import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import type { MissedRequestState } from '../../common/app-state.ts';
import type { Localized } from '../../common/language.ts';
import { maskSecrets } from '../classify/secrets.ts';
import { StoredFile, type DamageListener } from '../store/stored-file.ts';
import { objectOf, stringify, type JsonObject } from '../wire/json.ts';
import { parseJson } from '../wire/parse-json.ts';
import { DAY_MS } from './activity-series.ts';
import { digestOf } from './recent-runs.ts';

const MAX_REQUESTS = 50;
const MAX_ARGUMENTS_LENGTH = 256 * 1024;

const request = z.object({
  id: z.string(),
  instanceId: z.string(),
  app: z.string(),
  time: z.number(),
  /** Arguments are JSON text, which keeps their numbers exact. */
  calls: z.array(
    z.object({
      name: z.string(),
      arguments: z.string(),
      digest: z.string(),
      label: z.object({ en: z.string(), fr: z.string() }),
    }),
  ),
});
const schema = z.object({ requests: z.array(request) });
type Request = z.infer<typeof request> & { holdsSecret?: boolean };

interface Call {
  name: string;
  arguments: JsonObject;
}

/** Requests that expired unanswered. Each waits a day for the person to review it. */
export class MissedRequests {
  private requests: Request[];
  private readonly file: StoredFile<z.infer<typeof schema>>;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    profile: string,
    onDamage: DamageListener,
    private readonly changed: () => void,
  ) {
    this.file = new StoredFile(join(profile, 'missed.json'), { schema, migrations: [] }, onDamage);
    this.requests = this.file.read()?.requests ?? [];
    this.awaitExpiry();
  }

  /** Newest first. */
  list(): MissedRequestState[] {
    return this.live()
      .map(({ id, instanceId, app, time, calls }) => ({
        id,
        instanceId,
        app,
        time,
        actions: calls.map(({ label }) => label),
      }))
      .reverse();
  }

  find(id: string): { instanceId: string; calls: Call[] } | undefined {
    const found = this.live().find((each) => each.id === id);
    return (
      found && {
        instanceId: found.instanceId,
        calls: found.calls.map(({ name, arguments: args }) => ({
          name,
          arguments: objectOf(parseJson(args)),
        })),
      }
    );
  }

  add(instanceId: string, app: string, given: (Call & { label: Localized })[]): void {
    const calls = given.map((call) => ({
      name: call.name,
      arguments: stringify(call.arguments),
      digest: digestOf(instanceId, call.name, call.arguments),
      label: call.label,
    }));
    if (calls.length === 0 || calls.some((call) => call.arguments.length > MAX_ARGUMENTS_LENGTH)) return;
    const holdsSecret = given.some(
      (call, at) => stringify(maskSecrets(call.arguments)) !== calls[at]?.arguments,
    );
    for (const { digest } of calls) this.settle(digest);
    this.keep(
      [...this.requests, { id: randomUUID(), instanceId, app, time: Date.now(), calls, holdsSecret }].slice(
        -MAX_REQUESTS,
      ),
    );
  }

  /** The call was made again and answered, so it must not be offered a second time. */
  settle(digest: string): void {
    if (!this.requests.some(({ calls }) => calls.some((call) => call.digest === digest))) return;
    const rest = this.requests.map((each) => ({
      ...each,
      calls: each.calls.filter((call) => call.digest !== digest),
    }));
    this.keep(rest.filter(({ calls }) => calls.length > 0));
  }

  remove(isRemoved: (request: Pick<Request, 'id' | 'instanceId'>) => boolean): void {
    if (this.requests.some(isRemoved)) this.keep(this.requests.filter((each) => !isRemoved(each)));
  }

  close(): Promise<void> {
    clearTimeout(this.timer);
    return this.file.settled();
  }

  private live(): Request[] {
    return this.requests.filter(({ time }) => Date.now() - time < DAY_MS);
  }

  /** A request that holds a secret stays in memory. So does any, if the disk is full. */
  private keep(requests: Request[]): void {
    this.requests = requests;
    this.file.write({ requests: requests.filter(({ holdsSecret }) => !holdsSecret) }).catch(() => undefined);
    this.awaitExpiry();
    this.changed();
  }

  private awaitExpiry(): void {
    clearTimeout(this.timer);
    const [oldest] = this.requests;
    if (oldest)
      this.timer = setTimeout(
        () => this.keep(this.live()),
        Math.min(DAY_MS, Math.max(1000, oldest.time + DAY_MS - Date.now())),
      ).unref();
  }
}
