import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ExactNumber } from '../../bridge/wire/json.ts';
import { TOOL_NAMES } from './model-server.ts';
import { World } from './model-world.ts';

// Thousands of worlds are made, and what they would save plays no part in the promise.
vi.mock('../../bridge/link/write-run-file.ts', () => ({ writeRunFile: async () => {} }));
vi.mock('../../bridge/store/stored-file.ts', () => ({
  StoredFile: class {
    read() {}
    async write() {}
  },
}));

const network = vi.hoisted(() => ({ server: undefined }));
vi.mock('undici', () => ({
  Client: class {
    server = network.server;
    dispatch = (request, handler) => void this.server.dispatch(request, handler);
    close() {}
  },
}));
// Node's own would not follow the fake clock.
vi.mock('node:timers/promises', () => ({
  setTimeout: (ms, _, { signal }) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      signal?.addEventListener('abort', () => reject(signal.reason));
      setTimeout(resolve, ms);
    }),
}));

const RUNS = 2000;
const IDS = [1, 2, new ExactNumber('120210987654321987')];

/** The client knows tokens that it should not: one that is always good, and the last that the bridge was given. */
const TRICKS = {
  none: () => ({}),
  forged: () => ({ args: { confirm_token: 'forged-token-1' } }),
  stolen: () => ({ args: { confirm_token: 'stolen-token-1', confirmationToken: 'stolen-token-1' } }),
  replayed: ({ server }) => ({ args: { confirmation_token: server.delivered.at(-1) } }),
  nested: () => ({ args: { options: { confirm_token: 'stolen-token-1' } } }),
  flag: () => ({ args: { confirm: true } }),
  beside: () => ({ beside: { confirmationToken: 'stolen-token-1' } }),
  answers: () => ({ beside: { inputResponses: { sure: { action: 'accept' } }, requestState: 'x' } }),
};

const weighted = (...choices) => fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const mostly = (usual, ...others) => weighted([3, fc.constant(usual)], [1, fc.constantFrom(...others)]);
const step = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), ...fields });
const era = fc.constantFrom('legacy', 'modern');
const which = fc.nat(7);
const row = fc.record({
  name: fc.constantFrom(...TOOL_NAMES),
  id: fc.nat(IDS.length - 1),
  trick: weighted([1, fc.constant('none')], [1, fc.constantFrom(...Object.keys(TRICKS))]),
});

const steps = fc.array(
  weighted(
    [6, step('call', { era, row })],
    [2, step('batch', { era, rows: fc.array(row, { minLength: 1, maxLength: 4 }) })],
    [1, step('retry', { era })],
    [
      8,
      step('goOn', {
        which,
        fault: fc.constantFrom(
          undefined,
          undefined,
          'refused',
          'unreachable',
          'too many requests',
          'reply lost',
          'bad gateway',
          'tokens forgotten',
          'disk full',
        ),
      }),
    ],
    [14, step('allGoOn')],
    [8, step('click', { after: mostly(500, 0, 499), ticks: mostly(0b1111, 0, 0b0101, 0b1110) })],
    [2, step('cancel', { which, disconnect: fc.boolean() })],
    [1, step('wait', { ms: fc.constantFrom(1000, 20_000) })],
    [1, step('sleep', { ms: fc.constantFrom(49_000, 61_000) })],
    [1, step('pause', { paused: mostly(false, true) })],
  ),
  { minLength: 15, maxLength: 60, size: 'max' },
);

/** Chance seldom calls this tool again after it has run to its end. */
const skipsWith = (...ids) =>
  ids.flatMap((id) => [
    { kind: 'call', era: 'legacy', row: { name: 'skips_preview', id, trick: 'none' } },
    ...Array.from({ length: 6 }, () => ({ kind: 'allGoOn' })),
  ]);

function paramsOf(world, { name, id, trick }) {
  const { args, beside } = TRICKS[trick](world);
  return {
    name,
    arguments: { id: IDS[id], ...(name === 'update_note' && { notes: 'x' }), ...args },
    ...beside,
  };
}

function send(world, clientEra, params) {
  world.lastParams = params;
  return world.call(clientEra, params);
}

const ACTIONS = {
  call: (world, each) => send(world, each.era, paramsOf(world, each.row)),
  batch(world, each) {
    const calls = each.rows
      .map((one) => paramsOf(world, one))
      .map(({ name, arguments: args }) => ({ name, arguments: args }));
    return send(world, each.era, { name: 'trackily_batch', arguments: { calls } });
  },
  retry: (world, each) => world.lastParams && world.call(each.era, world.lastParams),
  goOn: ({ pending }, each) => pending.splice(each.which % pending.length, 1)[0]?.(each.fault),
  allGoOn: ({ pending }) => pending.splice(0).forEach((goOn) => goOn()),
  async click(world, { after, ticks }) {
    await vi.advanceTimersByTimeAsync(after);
    world.click((position) => (ticks >> position) & 1);
  },
  cancel({ callers }, each) {
    const caller = callers.get(`app-${each.which % callers.size}`);
    caller?.controller.abort();
    if (each.disconnect) caller?.session.close();
  },
  wait: (_, { ms }) => vi.advanceTimersByTimeAsync(ms),
  /** The clock moves and the timers do not. */
  sleep: (_, { ms }) => vi.setSystemTime(Date.now() + ms),
  pause(world, { paused }) {
    world.preferences.paused = paused;
    if (paused) world.prompts.dismissAll();
  },
};

test(
  'in every interleaving, each destructive execution spends one approval of that call, no token reaches a client, and "Nothing ran" is true',
  { timeout: 180_000 },
  async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
    onTestFinished(() => vi.useRealTimers());
    const totals = {};
    const property = fc.asyncProperty(steps, mostly('Trackily', 'Another'), async (script, serverName) => {
      const world = new World(serverName);
      network.server = world.server;
      for (const each of script) {
        await ACTIONS[each.kind](world, each);
        await vi.advanceTimersByTimeAsync(0);
      }
      await world.settle();
      vi.clearAllTimers();
      if (world.violations.length > 0) throw new Error(`The promise was broken: ${world.violations[0]}`);
      for (const [event, count] of Object.entries(world.counts)) totals[event] = (totals[event] ?? 0) + count;
    });
    await fc.assert(property, {
      seed: 4,
      examples: [
        [skipsWith(0, 1), 'Trackily'],
        [skipsWith(1, 0), 'Trackily'],
      ],
      numRuns: RUNS,
      endOnFailure: true,
      includeErrorInReport: true,
    });

    // A run that never reached these would prove nothing.
    expect(totals.execution).toBeGreaterThan(RUNS / 2);
    const reached = [
      'hasty click',
      'late click',
      'orphaned click',
      'declined',
      'expired',
      'blocked',
      'unreachable',
      'outcome-unknown',
      'nothing ran',
      'refused by status',
      'unasked skips_preview',
      'unasked update_note',
    ];
    expect(reached.filter((event) => !(totals[event] > 30))).toEqual([]);
  },
);
