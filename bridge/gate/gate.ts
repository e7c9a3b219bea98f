// The promise: a destructive call runs only after a person approved that exact call, and runs once.
// Read this file, then gated-call.ts, policy.ts and send.ts. The rules' numbers are those of docs/security.md.

import type { ApprovalPrompt } from '../../common/prompts.ts';
import { errorFor } from '../elicitation/unanswered.ts';
import { digestOf } from '../history/recent-runs.ts';
import type { ToolList } from '../upstream/catalogue.ts';
import { UpstreamError } from '../upstream/upstream-error.ts';
import type { ToolCaller } from '../upstream/upstream.ts';
import { checkCall, type ToolCall } from './checked-call.ts';
import { localCaller, type Caller, type GateDeps } from './deps.ts';
import { GatedCall } from './gated-call.ts';
import { refusal, type CallResult } from './results.ts';

/** Maps the name that a client uses to the server's. */
export type Naming = (list: ToolList, name: string) => string;

/** How old the catalogue may be. An update can make a tool more dangerous, which matters most for changes. */
const READ_CATALOGUE_MS = 60 * 60_000;
const CHANGE_CATALOGUE_MS = 60_000;
const UNKNOWN_TOOL_CATALOGUE_MS = 1000;
const PREVIEWS_AT_ONCE = 5;

const isUnknown = ({ step }: GatedCall): boolean =>
  step.kind === 'done' && step.result.outcome === 'outcome-unknown';

/** The only holder of a `ToolCaller`, and so the only road to `tools/call`. */
export class Gate {
  constructor(
    private readonly deps: GateDeps,
    private readonly callTool: ToolCaller,
  ) {}

  async call(caller: Caller, call: ToolCall, naming?: Naming): Promise<CallResult> {
    const calls = await this.open(caller, [call], naming);
    for (const each of calls) if (each.step.kind === 'new') await each.prepare();
    const [result] = await this.run(caller, calls, 'dialog');
    return result as CallResult;
  }

  /** For a watch. Whatever is not a read that runs unasked is refused. */
  read(call: ToolCall, signal: AbortSignal): Promise<CallResult> {
    return this.call(localCaller('watch', signal, 0), call);
  }

  /** Several calls under one checklist. Nothing but previews is sent before the person has decided. */
  async batch(caller: Caller, given: ToolCall[], naming?: Naming): Promise<CallResult[]> {
    const calls = await this.open(caller, given, naming);
    const digests = new Set<string>();
    for (const each of calls.filter(({ call }) => call.callClass !== 'read')) {
      const digest = digestOf(this.deps.id, each.call.name, each.call.arguments);
      if (digests.has(digest)) each.refuse('blocked', refusal('repeatedInBatch'));
      digests.add(digest);
    }
    await prepareInWaves(calls);
    return this.run(caller, calls, 'checklist');
  }

  /** Classes the calls by a current catalogue. If none can be had, they end here. */
  private async open(
    caller: Caller,
    calls: ToolCall[],
    naming: Naming = (_, name) => name,
  ): Promise<GatedCall[]> {
    const { deps } = this;
    let fault: UpstreamError | undefined;
    let list = deps.paused() ? deps.catalogue.known : this.recentList(calls, naming);
    try {
      if (!deps.paused()) list ??= await deps.catalogue.refresh();
    } catch (error) {
      if (!(error instanceof UpstreamError)) throw error;
      [list, fault] = [deps.catalogue.known, error];
    }
    return calls.map((call) => {
      const checked = checkCall(
        { ...call, name: list ? naming(list, call.name) : call.name },
        list,
        deps.rulebook,
      );
      const gated = new GatedCall(deps, this.callTool, caller, checked);
      if (fault) gated.refuse('unasked', fault.toBridgeError(false));
      return gated;
    });
  }

  private recentList(calls: ToolCall[], naming: Naming): ToolList | undefined {
    const { catalogue, rulebook } = this.deps;
    const list = catalogue.within(READ_CATALOGUE_MS);
    const tools = calls.map(({ name }) => list?.tools.get(naming(list, name)));
    if (tools.includes(undefined)) return catalogue.within(UNKNOWN_TOOL_CATALOGUE_MS);
    return tools.every((tool) => rulebook.classOf(tool) === 'read')
      ? list
      : catalogue.within(CHANGE_CATALOGUE_MS);
  }

  /** Asks about the prepared calls that need it, then executes them in order, until an outcome is unknown. */
  private async run(
    caller: Caller,
    calls: GatedCall[],
    layout: ApprovalPrompt['layout'],
  ): Promise<CallResult[]> {
    await this.approve(caller, calls, layout);
    let stopped = false;
    for (const [position, call] of calls.entries()) {
      if (stopped) call.refuse('blocked', refusal('batchStopped'));
      if (call.step.kind === 'done') continue;
      while ((await call.execute()).kind === 'ask') {
        // A token has come with a preview that the person has not seen. The next rows' previews join it.
        for (const next of calls.slice(position + 1)) {
          if (next.step.kind === 'done') continue;
          const awaitsPreview = next.step.kind === 'ready' && !next.step.challenge && next.announcesToken;
          if (!awaitsPreview || call.mayHaveRun) break;
          if ((await next.execute()).kind !== 'ask') {
            stopped = isUnknown(next);
            break;
          }
        }
        await this.approve(
          caller,
          calls,
          calls.filter(({ step }) => step.kind === 'ask').length > 1 ? 'checklist' : 'dialog',
        );
      }
      stopped ||= isUnknown(call);
    }
    return calls.flatMap(({ step }) => (step.kind === 'done' ? [step.result] : []));
  }

  /** Rule 5. One prompt for all the calls that ask. Those that the person does not tick are refused. */
  private async approve(caller: Caller, calls: GatedCall[], layout: ApprovalPrompt['layout']): Promise<void> {
    const { deps } = this;
    const asking = calls.filter(({ step }) => step.kind === 'ask');
    if (asking.length === 0) return;
    caller.waiting(!calls.some((call) => call.mayHaveRun));
    const deadline = Math.min(...asking.map(({ step }) => (step.kind === 'ask' ? step.deadline : Infinity)));
    const answer = await deps.prompts.approve(
      () => ({ ...deps.origin(caller.app), layout, calls: asking.map((call) => call.summary()) }),
      { signal: caller.signal, deadline },
    );
    if (answer.kind === 'expired') {
      const actions = asking.filter((call) => !call.mayHaveRun).map((call) => call.label);
      if (actions.length > 0)
        deps.report({ kind: 'expired', instanceId: deps.id, instance: deps.name, actions });
    }
    for (const [position, call] of asking.entries()) {
      if (answer.kind !== 'answered')
        call.refuse(
          answer.kind === 'expired' || answer.kind === 'cancelled' ? answer.kind : 'blocked',
          errorFor(answer),
        );
      else if (answer.value.includes(position)) call.approve();
      else call.refuse('declined', refusal('declined'));
    }
  }
}

/** Each tool's first call goes ahead of its others: if the tool runs instead of previewing, it does so once. */
async function prepareInWaves(calls: GatedCall[]): Promise<void> {
  const previewed = new Set<string>();
  for (;;) {
    const left = calls.filter(({ step }) => step.kind === 'new');
    if (left.length === 0) return;
    const wave = left.filter(
      (each) =>
        previewed.has(each.call.name) || each === left.find(({ call }) => call.name === each.call.name),
    );
    await Promise.all(
      wave.slice(0, PREVIEWS_AT_ONCE).map(async (each) => {
        if ((await each.prepare(true)).kind !== 'done') previewed.add(each.call.name);
      }),
    );
  }
}
