import { vi } from 'vitest';
import { RecentRuns } from '../../bridge/history/recent-runs.ts';
import { Instance } from '../../bridge/instance/instance.ts';
import { PromptQueue } from '../../bridge/gate/prompt-queue.ts';
import { Session } from '../../bridge/relay/session.ts';
import { Grants } from '../../bridge/rules/grants.ts';
import { stringify } from '../../bridge/wire/json.ts';
import { parseJson } from '../../bridge/wire/parse-json.ts';
import { ENVELOPE } from '../support/raw-client.ts';
import { ModelServer, whatIsDone } from './model-server.ts';

const DEADLINE_MS = 50_000;
const HASTY_MS = 500;
const MAY_HAVE_RUN = ['ok', 'running', 'outcome-unknown'];

const keyOf = (app, tool, args) => stringify([app, tool, whatIsDone(args)]);

/**
 * The real sessions, gate, prompt queue and HTTP client between scripted clients, a scripted person, a log in memory and a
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
  sawSkip = false;
  saved = [];
  logged = [];
  preferences = { paused: false, deadlineSeconds: null };
  instances = { records: [] };
  executions = new Set<string>();
  server: ModelServer;
  prompts = new PromptQueue({ approve: (prompt, context) => this.show(prompt, context) }, () => {});
  instance = new Instance(
    { id: 'i', name: 'trackily', entryName: 'trackily', url: 'http://localhost/mcp' },
    true,
    {
      platform: { profile: 'unused', keychain: { get: async () => 'bearer-0123456789' } },
      settings: this,
      prompts: this.prompts,
      recent: new RecentRuns(),
      grants: new Grants(() => {}),
      missed: { add() {}, settle() {} },
      language: () => 'en',
      watches: { refresh() {} },
      report() {},
      changed() {},
      log: {
        record: (entry) => this.note(entry),
        recordLater: (entry) => this.note(entry()),
        recordBeforeSending: async (entry) => {
          if ((await this.later()) === 'disk full') throw new Error('ENOSPC');
          this.saved.push(entry);
        },
      },
    },
  );

  constructor(serverName: string) {
    this.server = new ModelServer(this, serverName);
  }

  note(entry) {
    this.logged.push(entry);
    const wasAnswered = entry.outcome === 'ok' || /withheld/.test(entry.reason ?? '');
    this.sawSkip ||= entry.tool === 'skips_preview' && entry.decision === 'unasked' && wasAnswered;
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
    const session = new Session(this.instance, (message) => received.push(message), 'auto');
    const controller = new AbortController();
    const caller = { params, controller, session, received, arrived: Date.now(), replies: 0 };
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
    if (
      prompt.calls.some(
        ({ tool, preview }) => /^(?:list|update|purge|refund)_/.test(tool) && preview.length > 0,
      )
    )
      this.violations.push('data was taken for a challenge');
    if (this.dialogs.some((dialog) => !dialog.answered && !dialog.context.signal.aborted))
      this.violations.push('two prompts were open at once');
    return new Promise((answer) =>
      this.dialogs.push({
        prompt,
        context,
        answer,
        shownAt: performance.now(),
        issued: this.server.issued.length,
      }),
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
      const { tool, preview, arguments: lines } = calls[position];
      const values = lines
        .filter(({ depth, label, value }) => value && (depth > 0 || !label.startsWith('Confirm')))
        .map(({ value }) => value);
      const approval = {
        app,
        tool,
        values: values.join(),
        tokensSeen: preview.length > 0 ? dialog.issued : 0,
      };
      // The approval of a preview replaces that of its bare call.
      const bare = this.approvals.findIndex(
        (each) =>
          each.app === app && each.tool === tool && each.values === approval.values && each.tokensSeen === 0,
      );
      if (bare >= 0 && preview.length > 0) this.approvals.splice(bare, 1);
      this.approvals.push(approval);
    }
    dialog.answered = true;
    dialog.answer({ positions });
  }

  /** Checked as each attempt leaves. */
  received(app: string, tool: string) {
    if (this.callers.get(app).controller.signal.aborted)
      this.violations.push('a call left for a caller that was gone');
    if (this.preferences.paused) this.violations.push('a call left during a pause');
    if (tool !== 'list_audit' && !this.saved.some((entry) => entry.app === app && entry.tool === tool))
      this.violations.push(`${tool} left before it was in the log`);
  }

  /** The promise, checked each time that the server changes something. `token` numbers the one that was redeemed. */
  executed(app: string, tool: string, args: object, token: number) {
    const valuesOf = (value) =>
      value.constructor === Object ? Object.values(value).flatMap(valuesOf) : [String(value)];
    this.count('execution');
    this.executions.add(keyOf(app, tool, args));
    const matching = this.approvals.filter(
      (each) => each.app === app && each.tool === tool && each.values === valuesOf(args).join(),
    );
    const approval = matching.find(({ tokensSeen }) => tokensSeen > token);
    if (approval) return void this.approvals.splice(this.approvals.indexOf(approval), 1);
    if (matching.length > 0)
      return void this.violations.push(`${tool} was redeemed on a preview that nobody saw`);
    const isRelabelling = tool === 'update_note' && Object.keys(args).join() === 'id,notes';
    // Trackily is trusted to preview until it is seen not to.
    const isTrusted = tool === 'skips_preview' && this.server.name === 'Trackily' && !this.sawSkip;
    if (isRelabelling || isTrusted) this.count(`unasked ${tool}`);
    else this.violations.push(`${tool} ${stringify(args)} ran for ${app} without an unspent approval`);
  }

  /** Whatever tells the model or the person that a call did not run must be true. */
  checkClaims(app: string, { params, received }) {
    const { content, _meta } = parseJson(stringify(received.at(-1))).result ?? { content: [{ text: '' }] };
    this.count(_meta?.['trackily-bridge/outcome'] ?? 'answered');
    const rows =
      params.name === 'trackily_batch'
        ? parseJson(content[0].text).calls
        : [{ ...params, message: content[0].text }];
    // A batch may hold two rows that differ only by what the gate drops.
    const claims = new Map<string, boolean>();
    for (const { name, arguments: args, message = '' } of rows) {
      const key = keyOf(app, name, args);
      claims.set(key, (claims.get(key) ?? true) && message.includes('Nothing ran'));
    }
    const lines = [
      ...new Map([...this.saved, ...this.logged].map((entry) => [entry.id, entry])).values(),
    ].filter((entry) => entry.app === app);
    for (const [key, nothingRan] of claims) {
      if (nothingRan) this.count('nothing ran');
      if (!this.executions.has(key)) continue;
      if (nothingRan) this.violations.push(`the model was told that nothing ran, but ${key} did`);
      if (!lines.some(({ tool, outcome }) => key.includes(`"${tool}"`) && MAY_HAVE_RUN.includes(outcome)))
        this.violations.push(`the log says that ${key} did not run`);
    }
    if (lines.some(({ tool, outcome }) => tool === 'fails_in_body' && outcome === 'ok'))
      this.violations.push('a failure was logged as done');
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
    for (const [app, caller] of this.callers) this.checkClaims(app, caller);
    const seen = stringify([[...this.callers.values()].map(({ received }) => received), this.logged]);
    if (this.server.issued.some((token) => seen.includes(token)))
      this.violations.push('a token reached a client or the log');
  }
}
