import { randomUUID } from 'node:crypto';
import type { GrantState } from '../../common/app-state.ts';
import { DEFAULT_LIMIT } from '../../common/rules.ts';
import type { Stakes } from '../classify/call-class.ts';

const GRANT_MS = 15 * 60_000;

/** One tool, for one app, on one instance. */
export type Grantee = Pick<GrantState, 'instanceId' | 'app' | 'tool'>;

interface Grant extends GrantState {
  /** Those that the person granted. It covers no other kind. */
  stakes: Stakes;
  timer: NodeJS.Timeout;
}

const isFor = (grant: Grantee, { instanceId, app, tool }: Grantee): boolean =>
  grant.instanceId === instanceId && grant.app === app && grant.tool === tool;

/** What the person let run for 15 minutes, from a dialog. In memory only, so a restart ends them all. */
export class Grants {
  private grants: Grant[] = [];

  constructor(private readonly changed: () => void) {}

  list(): GrantState[] {
    return this.live().map(({ stakes: _stakes, timer: _timer, ...state }) => state);
  }

  covers(grantee: Grantee, stakes: Stakes): boolean {
    const isWithin = (granted: Stakes): boolean =>
      (['starts', 'redirects', 'touchesAmount'] as const).every((stake) => granted[stake] || !stakes[stake]);
    return this.live().some((grant) => isFor(grant, grantee) && isWithin(grant.stakes));
  }

  add(grantee: Grantee, stakes: Stakes, action: GrantState['action']): void {
    this.end((grant) => isFor(grant, grantee));
    const id = randomUUID();
    const timer = setTimeout(() => this.end((grant) => grant.id === id), GRANT_MS).unref();
    const limit = stakes.touchesAmount ? DEFAULT_LIMIT : undefined;
    this.grants.push({ ...grantee, id, action, limit, until: Date.now() + GRANT_MS, stakes, timer });
    this.changed();
  }

  /** Ends all of them by default. */
  end(isEnded: (grant: GrantState) => boolean = () => true): void {
    const ended = this.grants.filter(isEnded);
    if (ended.length === 0) return;
    for (const { timer } of ended) clearTimeout(timer);
    this.grants = this.grants.filter((grant) => !ended.includes(grant));
    this.changed();
  }

  /** Timers stand still while the computer sleeps, so the clock decides. */
  private live(): Grant[] {
    return this.grants.filter(({ until }) => Date.now() < until);
  }
}
