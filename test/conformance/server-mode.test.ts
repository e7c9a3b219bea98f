import { expect, test } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { startFixtureServer } from './fixture-server.ts';
import { startHttpAdapter } from './http-adapter.ts';
import { requiredScenarios, runSuite } from './suite.ts';

/** docs/protocol.md gives the reasons. */
const NOT_APPLICABLE = [
  'dns-rebinding-protection',
  'tools-call-sampling',
  'tools-call-elicitation',
  'elicitation-sep1034-defaults',
  'elicitation-sep1330-enums',
  ...[
    'basic-elicitation',
    'basic-sampling',
    'basic-list-roots',
    'request-state',
    'multiple-input-requests',
    'multi-round',
    'missing-input-response',
    'non-tool-request',
    'result-type',
    'tampered-state',
    'capability-check',
    'validate-input',
  ].map((name) => `input-required-result-${name}`),
];

test.each([
  ['2025-11-25', 'legacy', 25],
  ['2025-11-25', 'modern', 25],
  ['2026-07-28', 'legacy', 24],
  ['2026-07-28', 'modern', 24],
] as const)(
  'the stdio side passes every scenario of %s that applies, on a %s instance',
  { timeout: 120_000 },
  async (revision, era, count) => {
    const bridge = await startBridge();
    bridge.person.onQuestion = async () => ({ action: 'accept', content: { name: 'Alice' } });
    await bridge.add(await startFixtureServer(era));

    const results = await runSuite([
      'server',
      '--url',
      await startHttpAdapter(bridge),
      '--requirements',
      revision,
    ]);

    const applicable = requiredScenarios(revision, 'server').filter((name) => !NOT_APPLICABLE.includes(name));
    const faults = applicable.flatMap((name) => results[name].faults.map((fault) => `${name}: ${fault}`));
    // Two checks need the instance itself to answer -32021, which has that meaning only in the modern era.
    const possible = faults.filter(
      (fault) => era === 'modern' || !/-(?:undeclared|missing)-capability/.test(fault),
    );
    expect(possible).toEqual([]);
    expect(applicable.filter((name) => results[name].passed > 0)).toHaveLength(count);
  },
);
