// Removes each rule of the gate in turn, in memory, and checks that the model-based test then fails.
import { startVitest } from 'vitest/node';

/** What is removed: the file under bridge/, then pairs of a text in it and its replacement. */
const MUTATIONS = {
  '1. an unknown change asks': [
    'gate/policy.ts',
    ["call.isRelabelling && mode === 'standard'", "mode === 'standard'"],
  ],
  '1. only Trackily is trusted to preview': ['gate/policy.ts', ['call.isTrackily && ', '']],
  '1. a tool that skipped its preview asks first': [
    'gate/gated-call.ts',
    ['\n    await deps.rulebook.noteSkippedPreview(call.name);', ''],
  ],
  '1. so does one whose preview was withheld': [
    'gate/gated-call.ts',
    ['if (isPreview) await', 'if (false) await'],
  ],
  '2. a client’s token is dropped': [
    'gate/checked-call.ts',
    ['isTokenKey(key) || key === step.flagKey', 'key === step.flagKey'],
    ['confirms(args);', 'confirms(without(args, isTokenKey));'],
  ],
  '2. nothing beside the arguments confirms': ['gate/checked-call.ts', ['...unknownParams,', '...others,']],
  '2. a nested token asks first': ['gate/checked-call.ts', ['confirms(args);', 'false;']],
  '3. tokens are hidden': ['gate/send.ts', ['hideTokens(deps, request, finding);', '']],
  '3. notifications wait for the reply': ['gate/send.ts', ['= buffer ?? caller', '= caller']],
  '3. rows of data are no challenge': [
    'classify/reply-parts.ts',
    [
      'parts.objects.push(value);',
      'parts.objects.push(value, ...Object.values(value).flat().filter(isObject));',
    ],
  ],
  '4. the dialog shows what is sent': [
    'describe/call-summary.ts',
    [
      'arguments: argumentLines(call.arguments, language)',
      'arguments: argumentLines(JSON.parse(JSON.stringify(call.arguments, (_, value) => (value.text ? Number(value.text) : value))), language)',
    ],
  ],
  '5. only ticked calls run': ['gate/gate.ts', ['positions.includes(position)', 'positions.length > 0']],
  '5. a token waits for its preview to be seen': [
    'gate/gated-call.ts',
    [
      "return { kind: 'ask', challenge: finding,",
      "return this.record.decision === 'approved' ? this.redeem(finding) : { kind: 'ask', challenge: finding,",
    ],
  ],
  '5. a hasty approval asks again': ['gate/prompt-queue.ts', ['shownAt < HASTY_MS', 'shownAt < 0']],
  '6. every attempt is checked': ['gate/send.ts', ['beforeSend: request.check,', '']],
  '6. the deadline ends a prompt': [
    'gate/prompt-queue.ts',
    ["else if (stillOpen()) end({ kind: 'answered'", "else end({ kind: 'answered'"],
  ],
  '7. a change is in the log first': [
    'gate/gated-call.ts',
    ['await this.record.saveBeforeSending();', 'this.record.saveBeforeSending().catch(() => {});'],
  ],
  '7. a delivered change is not sent again': ['gate/send.ts', ['isRead || !delivered', 'true']],
  '7. a change is never cut off': ['gate/send.ts', ['finishOnceSent: !isRead,', '']],
  '8. a token from another tool may be a receipt': [
    'gate/gated-call.ts',
    ['= !announcesToken || call.mayConfirmItself', '= false'],
  ],
  '8. a lost reply proves nothing': ['gate/gated-call.ts', ['if (provesNotRun(error))', 'if (true)']],
  '8. a failure in the body is a failure': [
    'classify/failed.ts',
    ['.some(saysFailed)', '.some(() => false)'],
  ],
};

function mutating([file, ...edits]) {
  return {
    name: 'mutation',
    enforce: 'pre',
    transform(source, path) {
      if (!path.endsWith(`/bridge/${file}`)) return undefined;
      return edits.reduce((code, [text, replacement]) => {
        if (code.split(text).length !== 2)
          throw new Error(`bridge/${file} no longer holds "${text}" exactly once.`);
        return code.replace(text, replacement);
      }, source);
    },
  };
}

const projects = Object.entries(MUTATIONS).map(([name, mutation]) => ({
  plugins: [mutating(mutation)],
  test: { name, include: ['test/gate/model.test.ts'] },
}));
const vitest = await startVitest('test', [], { config: false, watch: false, reporters: [{}], projects });

let caught = 0;
for (const name of Object.keys(MUTATIONS)) {
  const run = vitest.state.getTestModules().find(({ project }) => project.name === name);
  const errors = [
    ...run.errors(),
    ...[...run.children.allTests()].flatMap((test) => test.result().errors ?? []),
  ];
  // Any other failure, such as a mutation that no longer applies, says nothing about the rule.
  const broken = /The promise was broken: (.*)/.exec(errors[0]?.message ?? '')?.[1];
  if (broken) caught++;
  console.log(
    `${broken ? 'caught' : 'MISSED'}  ${name}: ${broken ?? errors[0]?.message ?? 'the test passed'}`,
  );
}
console.log(`${caught} of ${projects.length} removals were caught.`);
process.exitCode = caught === projects.length ? 0 : 1;
