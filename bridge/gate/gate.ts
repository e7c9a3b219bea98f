// The promise: a destructive call runs only after a person approved that exact call, and runs once.
// Read this file, then gated-call.ts, policy.ts and send.ts. The rules' numbers are those of docs/security.md.

import { randomUUID } from 'node:crypto';
import type { ApprovalPrompt } from '../../common/prompts.ts';
import { headingOf } from '../describe/call-label.ts';
import { errorFor, type Unanswered } from '../elicitation/unanswered.ts';
import { digestOf } from '../history/recent-runs.ts';
import { keyOf } from '../records/references.ts';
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

/** The only holder of a `ToolCaller`, and so the only road to `tools/call`. */
export class Gate {
  private readonly changes = new Set<GatedCall>();

  constructor(
    private readonly deps: GateDeps,
    private readonly callTool: ToolCaller,
  ) {}

  /** A change has begun and not ended. */
  get isBusy(): boolean {
    return this.changes.size > 0;
  }

  async call(caller: Caller, call: ToolCall, naming?: Naming): Promise<CallResult> {
    const calls = await this.open(caller, [call], naming);
    const [result] = await this.busyWith(calls, async () => {
      for (const each of calls) if (each.step.kind === 'new') await each.prepare(caller.kind === 'person');
      return this.run(caller, calls, 'dialog');
    });
    return result as CallResult;
  }

  /** A model's change mostly follows another of its calls. Fetching the list now spares the person that wait. */
  expectChange(): void {
    if (!this.deps.paused()) this.deps.catalogue.refreshAhead(CHANGE_CATALOGUE_MS / 2);
  }

  /** For a watch. Whatever is not a read that runs unasked is refused. */
  read(call: ToolCall, signal: AbortSignal): Promise<CallResult> {
    return this.call(localCaller('watch', signal, 0), call);
  }

  /** Several calls under one checklist. Nothing but previews is sent before the person has decided. */
  async batch(caller: Caller, given: ToolCall[], naming?: Naming): Promise<CallResult[]> {
    const calls = await this.open(caller, given, naming, randomUUID());
    refuseRepeats(calls);
    if (calls.some(({ call }) => call.callClass !== 'read')) this.deps.prompts.expectChecklist();
    return this.busyWith(calls, () => prepareInWaves(calls).then(() => this.run(caller, calls, 'checklist')));
  }

  /** For an undo or a missed request: a dialog for one call and a checklist for several, whatever the rules allow. */
  async askPerson(caller: Caller, calls: ToolCall[]): Promise<CallResult[]> {
    const person: Caller = { ...caller, kind: 'person' };
    const [only, ...others] = calls;
    return only && others.length === 0 ? [await this.call(person, only)] : this.batch(person, calls);
  }

  private busyWith(calls: GatedCall[], work: () => Promise<CallResult[]>): Promise<CallResult[]> {
    const change = calls.find(({ call }) => call.callClass !== 'read');
    if (!change) return work();
    this.changes.add(change);
    return work().finally(() => this.changes.delete(change));
  }

  /** Classes the calls by a current catalogue. If none can be had, they end here. */
  private async open(
    caller: Caller,
    calls: ToolCall[],
    naming: Naming = (_, name) => name,
    batch?: string,
  ): Promise<GatedCall[]> {
    const { deps } = this;
    // On Trackily a change's look-up and its preview leave together, and a change often follows a read.
    if (deps.isTrackily() && !deps.paused() && caller.kind !== 'watch')
      deps.upstream.openAhead(2 * calls.length);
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
      const gated = new GatedCall(deps, this.callTool, caller, checked, batch);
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
    for (const [position, call] of calls.entries()) {
      stopAtUnknown(calls);
      while ((await call.execute()).kind === 'ask') {
        // A token has come with a preview that the person has not seen. The next rows' previews join it.
        for (const next of calls.slice(position + 1)) {
          if (next.step.kind === 'done') continue;
          const awaitsPreview = next.step.kind === 'ready' && !next.step.challenge && next.announcesToken;
          if (!awaitsPreview || call.mayHaveRun) break;
          if ((await next.execute()).kind !== 'ask') break;
        }
        await this.approve(
          caller,
          calls,
          calls.filter(({ step }) => step.kind === 'ask').length > 1 ? 'checklist' : 'dialog',
        );
      }
    }
    return calls.flatMap(({ step }) => (step.kind === 'done' ? [step.result] : []));
  }

  /** Rule 5. One prompt for all the calls that ask, until none does. Those that the person does not tick are refused. */
  private async approve(caller: Caller, calls: GatedCall[], layout: ApprovalPrompt['layout']): Promise<void> {
    const { deps } = this;
    const asking = (): GatedCall[] => calls.filter(({ step }) => step.kind === 'ask');
    stopAtUnknown(calls);
    while (asking().length > 0) {
      let shown = asking();
      let prompt: ApprovalPrompt | undefined;
      let refreshing: Promise<unknown> | undefined;
      const build = async (): Promise<ApprovalPrompt | undefined> => {
        await (refreshing = Promise.all(shown.map((call) => call.refresh())));
        shown = asking();
        caller.waiting(!calls.some((call) => call.mayHaveRun));
        return (prompt = promptFor(deps, caller, shown, layout));
      };
      caller.waiting(!calls.some((call) => call.mayHaveRun));
      const deadline = Math.min(...shown.map(({ step }) => (step.kind === 'ask' ? step.deadline : Infinity)));
      const label = {
        instanceId: deps.id,
        instance: deps.name,
        actions: shown.map(({ context }) => context.label()),
      };
      const answer = await deps.upstream.keepOpenDuring(
        deps.prompts.approve(build, { signal: caller.signal, deadline }, label),
      );
      await refreshing;
      if (answer.kind !== 'answered') return this.refuseUnanswered(caller, asking(), answer);

      const { positions, grant } = answer.value;
      const approved = shown.filter((_, position) => positions.includes(position));
      for (const call of shown) if (!approved.includes(call)) call.refuse('declined', refusal('declined'));
      await Promise.all(approved.map((call) => call.approve()));
      if (grant && prompt?.grantOffer && approved[0]?.step.kind === 'ready' && !deps.paused())
        approved[0].context.grant();
      if (approved.some(({ step }) => step.kind === 'ready')) await deps.upstream.proveConnection();
    }
  }

  private refuseUnanswered(caller: Caller, calls: GatedCall[], answer: Unanswered): void {
    const { deps } = this;
    const missed = answer.kind === 'expired' ? calls.filter((call) => !call.mayHaveRun) : [];
    if (missed.length > 0) {
      const labelled = missed.map(({ call, context }) => ({ ...call, label: context.label() }));
      deps.report({
        kind: 'expired',
        instanceId: deps.id,
        instance: deps.name,
        actions: labelled.map(({ label }) => label),
      });
      // An undo is offered again from the history, which knows what it must not overwrite.
      // A read's answer would have nobody to go to.
      deps.missed.add(
        deps.id,
        caller.app,
        labelled.filter(({ undoes, callClass }) => !undoes && callClass !== 'read'),
      );
    }
    for (const call of calls)
      call.refuse(
        answer.kind === 'expired' || answer.kind === 'cancelled' ? answer.kind : 'blocked',
        errorFor(answer),
      );
  }
}

function promptFor(
  deps: GateDeps,
  caller: Caller,
  calls: GatedCall[],
  layout: ApprovalPrompt['layout'],
): ApprovalPrompt | undefined {
  const [first] = calls;
  if (!first) return undefined;
  const heading = headingOf(
    calls.map(({ call, context }) => ({ call, lookedUp: context.records.lookedUp })),
    deps.language(),
  );
  const offersGrant =
    layout === 'dialog' && caller.kind === 'host' && !first.mayHaveRun && !first.announcesToken;
  const grantOffer = offersGrant ? first.context.grantOffer() : undefined;
  return {
    ...deps.origin(caller.app),
    layout,
    heading,
    calls: calls.map((call) => call.summary()),
    grantOffer,
  };
}

/** Later rows may rest on the one whose outcome is unknown, so they are neither shown nor run. */
function stopAtUnknown(calls: GatedCall[]): void {
  const position = calls.findIndex(
    ({ step }) => step.kind === 'done' && step.result.outcome === 'outcome-unknown',
  );
  if (position === -1) return;
  for (const call of calls.slice(position + 1)) call.refuse('blocked', refusal('batchStopped'));
}

/** The same change twice is a slip, unless another change to its record comes between, as in pause, resume, pause. */
function refuseRepeats(calls: GatedCall[]): void {
  const lastByRecords = new Map<string, string>();
  for (const each of calls.filter(({ call }) => call.callClass !== 'read')) {
    const digest = digestOf('', each.call.name, each.call.arguments);
    const records = each.context.records.subjects.map(keyOf).join() || digest;
    if (lastByRecords.get(records) === digest) each.refuse('blocked', refusal('repeatedInBatch'));
    lastByRecords.set(records, digest);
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
      wave.map(async (each) => {
        if ((await each.prepare(true)).kind !== 'done') previewed.add(each.call.name);
      }),
    );
  }
}
