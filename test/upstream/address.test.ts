import { expect, test } from 'vitest';
import { targetOf } from '../../bridge/instance/check.ts';
import { cleanToken, formsOf, reachOf, readAddress } from '../../bridge/upstream/address.ts';
import { attempt } from '../../common/user-error.ts';

const CLEAN = 'https://tracker.example.com/mcp';

test.each([
  ['Tracker.Example.com', CLEAN],
  [' <https://tracker.example.com/> \n', CLEAN],
  ['« tracker.example.com\u200b »', CLEAN],
  ['HTTPS://tracker.example.com:443/mcp/', CLEAN],
  ['//tracker.example.com/MCP', CLEAN],
  ['tracker.example.com/admin#autopilot', CLEAN],
  ['tracker.example.com/admin/campaigns', CLEAN],
  ['tracker.example.com/index.php', CLEAN],
  ['tracker.example.com:8443/trk/login', 'https://tracker.example.com:8443/trk/mcp'],
  ['données.example.com', 'https://xn--donnes-eva.example.com/mcp'],
  ['192.168.1.20:3000', 'https://192.168.1.20:3000/mcp'],
  ['http://192.168.1.20:3000', 'http://192.168.1.20:3000/mcp'],
  ['localhost:3000', 'http://localhost:3000/mcp'],
  ['[::1]:443', 'http://[::1]:443/mcp'],
  ['localhost.example.com', 'https://localhost.example.com/mcp'],
])('the address %j is also tried as %s', (typed, url) => {
  expect(formsOf(readAddress(typed).url)).toContain(url);
});

test.each([
  ['/mcp', ['/mcp']],
  ['/mcp/', ['/mcp/', '/mcp']],
  ['/api/mcp/v1', ['/api/mcp/v1', '/api/mcp', '/mcp']],
  ['/trk/dashboard#stats', ['/trk/dashboard', '/trk/dashboard/mcp', '/trk/mcp', '/mcp']],
  ['?toolsets=core,ads&token=x&b=%20', ['/?toolsets=core,ads&b=%20', '/mcp?toolsets=core,ads&b=%20']],
  ['//other.example/mcp', ['//other.example/mcp', '/other.example/mcp', '/mcp']],
])('%s is tried as typed first, and never leaves its origin', (path, forms) => {
  const origin = 'https://tracker.example.com';
  expect(formsOf(readAddress(origin + path).url)).toEqual(forms.map((form) => origin + form));
});

test.each([
  '',
  'https://',
  'https:/tracker.example.com',
  'ftp://example.com',
  'my tracker',
  'tly_ap_x',
  'https://me:secret@example.com',
])('%j is refused as an address', async (typed) => {
  expect((await attempt(() => readAddress(typed))).problem.code).toBe('address-invalid');
});

test.each([
  ' tly_ap_x\r\n',
  '"tly_ap_x",',
  '“tly_ap_x”',
  'Bearer tly_ap_x',
  '"Authorization": "Bearer tly_ap_x"',
  '\ufefftly_ap_x\u00a0',
])('the token %j is tly_ap_x', (pasted) => {
  expect(cleanToken(pasted)).toBe('tly_ap_x');
});

test.each([
  [' "" ', 'token-missing'],
  ['tly_ap x', 'token-invalid'],
  ['tly_ap_x\r\nX-Other: 1', 'token-invalid'],
  ['tly_ap_…', 'token-invalid'],
])('the token %j is refused as %s', async (pasted, code) => {
  expect((await attempt(() => cleanToken(pasted))).problem.code).toBe(code);
});

test('a token in the address is taken out of it, and one typed in its own field wins', () => {
  const address = `${CLEAN}?token=tly_ap_x`;
  expect(targetOf({ address, token: '' })).toEqual({ url: CLEAN, token: 'tly_ap_x' });
  expect(targetOf({ address, token: 'tly_ap_y' })).toEqual({ url: CLEAN, token: 'tly_ap_y' });
});

test.each([
  ['loopback', ['127.0.0.1', '127.9.9.9', '::1', '::ffff:127.0.0.1']],
  [
    'private',
    ['10.1.2.3', '172.16.0.1', '172.31.255.255', '192.168.0.1', '100.64.0.1', 'fd00::1', 'fe80::1'],
  ],
  ['public', ['203.0.113.7', '172.32.0.1', '100.128.0.1', '0.0.0.0', '2001:db8::1', '::ffff:203.0.113.7']],
])('these addresses are %s: %j', (reach, addresses) => {
  expect(addresses.map(reachOf)).toEqual(addresses.map(() => reach));
});
