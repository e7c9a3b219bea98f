// Removes each rule of the gate in turn, in memory, and checks that the model-based test then fails.
import { startVitest } from 'vitest/node';

/** What is removed: the file under bridge/, then pairs of a text in it and its replacement. */
const MUTATIONS = {
  '1. a client’s token is dropped': [
    'gate/checked-call.ts',
    ['isTokenKey(key) || isFlagOff(key)', 'isFlagOff(key)'],
    ['hasKey(this.arguments, confirms)', 'hasKey(without(this.arguments, isTokenKey), confirms)'],
  ],
  '1. nothing beside the arguments confirms': ['gate/checked-call.ts', ['...unknownParams,', '...others,']],
  '1. a nested token asks first': ['gate/passage.ts', ['if (call.mayConfirmItself) return undefined;', '']],
  '2. tokens are hidden': ['gate/courier.ts', ['this.hideTokens(finding);', '']],
  '2. notices wait for the reply': ['gate/courier.ts', ['= early ?? caller', '= caller']],
  '3. a demand makes a token a challenge': [
    'gate/challenge.ts',
    ['!tokenKey && !demanded && !elsewhere', '!tokenKey'],
  ],
  '3. rows of data are no challenge': [
    'gate/own-words.ts',
    [
      'words.objects.push(value);',
      'words.objects.push(value, ...Object.values(value).flat().filter(isObject));',
    ],
  ],
  '4. the dialog shows what is sent': [
    'gate/call-summary.ts',
    [
      'arguments: argumentLines(secrets.redact(call.arguments))',
      'arguments: argumentLines(JSON.parse(JSON.stringify(call.arguments, (_, value) => (value.text ? Number(value.text) : value))))',
    ],
  ],
  '5. only ticked calls run': [
    'gate/gate.ts',
    ['!verdict.value.includes(position)', 'verdict.value.length === 0'],
  ],
  '5. a hasty approval asks again': ['questions/prompt-queue.ts', ['shownAt < HASTY_MS', 'shownAt < 0']],
  '6. a caller that is gone gets no action': ['gate/courier.ts', ['caller.signal.throwIfAborted();', '']],
  '6. the deadline ends a prompt': [
    'questions/prompt-queue.ts',
    ["else if (stillOpen()) end({ kind: 'answered'", "else end({ kind: 'answered'"],
  ],
  '7. the approval is saved first': [
    'gate/passage.ts',
    ['await record.saveApproval();', 'record.saveApproval().catch(() => {});'],
  ],
  '7. a call is sent once': [
    'gate/passage.ts',
    [
      'await courier.redeem(challenge)',
      'await courier.redeem(challenge).catch(() => courier.redeem(challenge))',
    ],
  ],
  '7. an approved call is never cut off': ['gate/courier.ts', ["finishOnceSent: leg === 'approved',", '']],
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
