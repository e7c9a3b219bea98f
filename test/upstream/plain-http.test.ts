import { Socket } from 'node:net';
import { beforeEach, expect, test, vi } from 'vitest';
import { Connector } from '../../bridge/upstream/connector.ts';

// Neither a name nor a connection leaves this process.
const { lookup, connect } = vi.hoisted(() => ({ lookup: vi.fn(), connect: vi.fn() }));
vi.mock('node:dns/promises', () => ({ lookup }));
vi.mock('node:net', async (original) => ({ ...(await original()), connect }));

beforeEach(() => {
  connect.mockReset().mockImplementation(() => {
    const socket = new Socket();
    setImmediate(() => socket.emit('connect'));
    return socket;
  });
});

const network = { certificateAuthorities: () => undefined, proxyFor: async () => undefined };
const connectorWith = (allowHttp?: boolean) =>
  new Connector({ url: 'http://tracker.test/mcp', allowHttp }, network);

function verdict(connector: Connector, addresses: string[]) {
  lookup.mockResolvedValue(addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 })));
  return connector.connect().then(
    () => 'connected',
    ({ report }) => report.code,
  );
}

test.each([
  [['127.0.0.1', '::1'], 'connected', 'connected'],
  [['192.168.1.20', 'fe80::1'], 'http-needs-consent', 'connected'],
  [['127.0.0.1', '10.0.0.5'], 'http-needs-consent', 'connected'],
  [['203.0.113.7'], 'http-public', 'http-public'],
  [['192.168.1.20', '2001:db8::7'], 'http-public', 'http-public'],
])('a name that resolves to %j: %s unasked, %s after a yes', async (addresses, unasked, agreed) => {
  const verdicts = [await verdict(connectorWith(), addresses), await verdict(connectorWith(true), addresses)];
  expect(verdicts).toEqual([unasked, agreed]);
  expect(connect).toHaveBeenCalledTimes(verdicts.filter((each) => each === 'connected').length);
});

test('each connection is checked afresh, and goes only to the addresses that were checked', async () => {
  const connector = connectorWith(true);
  expect(await verdict(connector, ['10.0.0.5'])).toBe('connected');
  expect(await verdict(connector, ['203.0.113.7'])).toBe('http-public');

  const answer = vi.fn();
  connect.mock.calls[0][0].lookup('tracker.test', { all: true }, answer);
  expect(answer).toHaveBeenCalledWith(null, [{ address: '10.0.0.5', family: 4 }]);
});

test('a name that does not exist is said not to', async () => {
  lookup.mockRejectedValue(Object.assign(new Error('no such name'), { code: 'ENOTFOUND' }));
  await expect(connectorWith().connect()).rejects.toMatchObject({ report: { code: 'address-not-found' } });
});
