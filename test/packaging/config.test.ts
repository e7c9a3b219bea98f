import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { getConfig, validateConfiguration } from 'app-builder-lib/out/util/config/config.js';
import { expect, test } from 'vitest';

const config = await getConfig(resolve('.'), null, null);
const validate = (given) => validateConfiguration(given, { isEnabled: false, add() {} });

test("the configuration fits electron-builder's schema, which catches a misspelt key", async () => {
  await expect(validate(config)).resolves.toBeUndefined();
  await expect(validate({ ...config, mac: { ...config.mac, hardenRuntime: true } })).rejects.toThrow('mac');
});

test('the files that only macOS and Windows builds read exist and hold what they are for', () => {
  const read = (path) => readFileSync(path, 'utf8');
  expect(read(config.mac.entitlements)).toContain('allow-jit');
  expect(read(config.mac.entitlementsInherit)).toContain('allow-jit');
  expect(read(config.nsis.include)).toContain('customUnInstall');
  expect(read(config.win.extraResources[0].from)).toContain('cli.cjs');
});

test('Windows signs the keychain module too, and macOS can say why it wants the local network', () => {
  expect(config.win.signExts).toContain('.node');
  expect(config.mac.extendInfo.NSLocalNetworkUsageDescription).toContain('tracker');
});

test('the app and its installer have the same id, or Windows would show no notification', () => {
  expect(readFileSync('main/chromium.ts', 'utf8')).toContain(`APP_ID = '${config.appId}'`);
});
