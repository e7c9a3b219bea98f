import { vi } from 'vitest';
import { RecentRuns } from '../../bridge/history/recent-runs.ts';
import { Instance } from '../../bridge/instance/instance.ts';
import { PromptQueue } from '../../bridge/gate/prompt-queue.ts';
import { Session } from '../../bridge/relay/session.ts';
import { stringify } from '../../bridge/wire/json.ts';
import { ENVELOPE } from '../support/raw-client.ts';
import { ModelServer } from './model-server.ts';

const DEADLINE_MS = 50_000;
const HASTY_MS = 500;

/**
 * The real sessions, gate and prompt queue between scripted clients, a scripted person, a log in memory and a
 * `ModelServer`. Whatever can be slow waits in `pending` until the test lets it go on, in any order.
 */
export class World {
  violations: string[] = [];
  /** How often each thing happened, to show that the runs reach it. */
  counts: Record<string, number> = {};
  pending: ((fault?: string) => void)[] = [];
  /** By the app's name, which is unique to each request and so ties a prompt and a call to it. */
  callers = new Map();
  dialogs = [];
  approvals = [];
  saved = [];
  logged = [];
  preferences = { paused: false, deadlineSeconds: null };
  server = new ModelServer(this);
  prompts = new PromptQueue({ approve: (prompt, context) => this.show(prompt, context) }, () => {});
  instance = new Instance({ id: 'i', name: 'trackily', url: 'https://tracker.example/mcp' }, true, {
    platform: { profile: 'unused' },
    settings: this,
    prompts: this.prompts,
    recent: new RecentRuns(),
    watches: { refresh() {} },
    report() {},
    changed() {},
    log: {
      record: (entry) => this.logged.push(entry),
      recordLater: (entry) => this.logged.push(entry()),
      recordApproval: async (entry) => {
        if ((await this.later()) === 'disk full') throw new Error('ENOSPC');
        this.saved.push(entry);
      },
    },
  });

  constructor() {
    this.instance.upstream.request = (method, params, options) =>
      this.server.request(method, params, options);
  }

  count(event: string) {
    this.counts[event] = (this.counts[event] ?? 0) + 1;
  }

  /** Resolves with the fault, if any, that the test chooses. */
  later() {
    return new Promise((resolve) => this.pending.push(resolve));
  }

  async call(era: string, params: object) {
    const app = `app-${this.callers.size}`;
    const received = [];
    const session = new Session(this.instance, (message) => received.push(message));
    const controller = new AbortController();
    const caller = { controller, session, received, arrived: Date.now(), replies: 0 };
    this.callers.set(app, caller);
    const exchange = {
      signal: controller.signal,
      notify: (message) => received.push(message),
      sending: () => this.later(),
      waiting() {},
    };
    const ask = (method, given) =>
      session.answer(Buffer.from(stringify({ id: 1, method, params: given })), exchange);
    const clientInfo = { name: app };
    const envelope = {
      ...ENVELOPE,
      'io.modelcontextprotocol/clientInfo': clientInfo,
      'io.modelcontextprotocol/logLevel': 'debug',
    };
    if (era === 'legacy') await ask('initialize', { protocolVersion: '2025-06-18', clientInfo });
    const _meta = { progressToken: 1, ...(era === 'modern' && envelope) };
    void ask('tools/call', { ...params, _meta }).then((reply) => {
      received.push(reply);
      caller.replies++;
    });
  }

  show(prompt, context) {
    if (prompt.calls.some(({ tool, preview }) => /^(?:list|update)_/.test(tool) && preview.length > 0))
      this.violations.push('data was taken for a challenge');
    if (this.dialogs.some((dialog) => !dialog.answered && !dialog.context.signal.aborted))
      this.violations.push('two prompts were open at once');
    return new Promise((answer) =>
      this.dialogs.push({ prompt, context, answer, shownAt: performance.now() }),
    );
  }

  /** The person may click a dialog that the engine has just closed. Only some clicks are approvals. */
  click(ticked: (position: number) => boolean) {
    const dialog = this.dialogs.at(-1);
    if (!dialog || dialog.answered) return;
    const { app, calls } = dialog.prompt;
    const { controller, arrived } = this.callers.get(app);
    const positions = [...calls.keys()].filter(ticked);
    const flaws = {
      hasty: performance.now() - dialog.shownAt < HASTY_MS,
      late: Date.now() >= arrived + DEADLINE_MS,
      orphaned: controller.signal.aborted,
    };
    const flaw = Object.keys(flaws).find((name) => flaws[name]);
    if (positions.length > 0) this.count(`${flaw ?? 'good'} click`);
    for (const position of flaw ? [] : positions) {
      const { tool, arguments: lines } = calls[position];
      const values = lines
        .filter(({ depth, label, value }) => value && (depth > 0 || !label.startsWith('Confirm')))
        .map(({ value }) => value);
      this.approvals.push({ app, tool, values: values.join() });
    }
    dialog.answered = true;
    dialog.answer(positions);
  }

  /** The promise, checked each time that the server does something destructive. */
  executed(app: string, tool: string, args: object) {
    const valuesOf = (value) =>
      value.constructor === Object ? Object.values(value).flatMap(valuesOf) : [String(value)];
    const take = (list, matches) => {
      const position = list.findIndex((each) => each.app === app && each.tool === tool && matches(each));
      return position >= 0 && list.splice(position, 1);
    };
    this.count('execution');
    if (!take(this.approvals, ({ values }) => values === valuesOf(args).join()))
      this.violations.push(`${tool} ${stringify(args)} ran for ${app} without an unspent approval`);
    if (!take(this.saved, () => true)) this.violations.push(`${tool} ran before its approval was saved`);
  }

  /** Lets everything finish with nobody at the desk, then checks what the clients got. */
  async settle() {
    for (let round = 0; [...this.callers.values()].some(({ replies }) => replies === 0); round++) {
      if (round === 500) return void this.violations.push('a request got no reply');
      const waiting = this.pending.splice(0);
      for (const goOn of waiting) goOn();
      if (waiting.length === 0) vi.setSystemTime(Date.now() + DEADLINE_MS);
      await vi.advanceTimersByTimeAsync(waiting.length > 0 ? 0 : 1000);
    }
    for (const [app, { received }] of this.callers) {
      const outcome = received.at(-1).result?._meta?.['trackily-bridge/outcome'];
      this.count(outcome ?? 'answered');
      if (outcome && outcome !== 'outcome-unknown' && this.server.ranFor.has(app))
        this.violations.push(`${app} was told that nothing ran (${outcome}), but something did`);
    }
    const seen = stringify([[...this.callers.values()].map(({ received }) => received), this.logged]);
    if (this.server.issued.some((token) => seen.includes(token)))
      this.violations.push('a token reached a client or the log');
  }
}
