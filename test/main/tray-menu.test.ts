import { expect, test, vi } from 'vitest';
import { trayView } from '../../main/tray-menu.ts';

const calm = {
  language: 'en',
  paused: false,
  waiting: 0,
  mutedUntil: null,
  grants: [],
  missed: [],
  instances: [{ name: 'main', health: 'idle' }],
};
const broken = [...calm.instances, { name: 'agency', health: 'unreachable' }];

test.each([
  ['connected', {}],
  ['trouble', { instances: broken }],
  ['paused', { instances: broken, paused: true }],
  ['waiting', { instances: broken, waiting: 1 }],
])('the icon shows "%s"', (icon, change) => {
  expect(trayView({ ...calm, ...change }, [], {}).icon).toBe(icon);
});

test('a recent alert stays text, and a rejected token opens the field that replaces it', () => {
  const open = vi.fn();
  const time = new Date(2027, 0, 2, 9, 5).getTime();
  const alert = {
    id: 'a',
    time,
    kind: 'token-rejected',
    instanceId: 'i',
    title: { en: 'R&D\u202e' },
    body: { en: 'a\nb' },
  };
  const [item] = trayView(calm, [alert], { open }).menu.find(
    ({ label }) => label === 'Recent alerts',
  ).submenu;
  expect(item.label).toBe('09:05  R&&D⟨U+202E⟩ — a · b');
  item.click();
  expect(open).toHaveBeenCalledWith({ screen: 'overview', replaceTokenOf: 'i' });
});

test('the menu leads to the open dialog, a missed request, the end of a grant and the last change’s undo', () => {
  const time = new Date(2027, 0, 2, 9, 5).getTime();
  const state = {
    ...calm,
    waiting: 1,
    missed: [{ id: 'm', time, actions: [{ en: 'Pause “R&D”' }, { en: 'Pause “B”' }] }],
    grants: [{ id: 'g', action: { en: 'Set budget' }, app: 'Cursor', until: time }],
    lastChange: { id: 'c', sentence: 'R&D: daily budget 1 → 2' },
  };
  const done = [];
  const actions = new Proxy({}, { get: (_, name) => (id) => done.push([name, id].join()) });
  const { menu } = trayView(state, [], actions);
  const items = menu.slice(0, 6).flatMap((item) => item.submenu ?? (item.click ? [item] : []));
  for (const item of items) item.click();
  expect(done).toEqual(['showPrompt,', 'review,m', 'endGrant,g', 'undo,c']);
  expect(items.slice(1).map(({ label }) => label)).toEqual([
    '09:05  Pause “R&&D” (+1)',
    expect.stringContaining('Set budget (Cursor, 09:05)'),
    expect.stringContaining('R&&D: daily budget 1 → 2'),
  ]);
});

test('two changes that read the same give menus that differ, so the tray is drawn again', () => {
  const drawing = (id) =>
    JSON.stringify(trayView({ ...calm, lastChange: { id, sentence: 'Pause “A”' } }, [], {}));
  expect(drawing('first')).not.toBe(drawing('second'));
});

test('the mute item ends a mute only while one lasts', () => {
  const mute = vi.fn();
  for (const mutedUntil of [Date.now() + 60_000, Date.now() - 1]) {
    trayView({ ...calm, mutedUntil }, [], { mute })
      .menu.find(({ label }) => /mute/i.test(label))
      .click();
  }
  expect(mute.mock.calls).toEqual([[false], [true]]);
});
