import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { launcherEntry, startBridgeOnSimulator } from '../support/bridge.ts';
import { recentNode } from '../support/desktop-needs.ts';

const INSPECTOR = 'node_modules/@modelcontextprotocol/inspector/clients/launcher/build/index.js';

test.each([
  ['legacy', 'modern'],
  ['modern', 'legacy'],
] as const)('the Inspector CLI calls a tool as a %s client on a %s instance', async (clientEra, era) => {
  const { bridge } = await startBridgeOnSimulator({ era });
  const config = join(bridge.home, 'servers.json');
  writeFileSync(config, JSON.stringify({ mcpServers: { trackily: launcherEntry(bridge.profile) } }));
  const { command, env } = recentNode();
  const { stdout } = await promisify(execFile)(
    command,
    [
      ['--require', './test/support/loopback-only.cjs', INSPECTOR, '--cli'],
      ['--config', config, '--server', 'trackily', '--protocol-era', clientEra],
      ['--method', 'tools/call', '--tool-name', 'list_campaigns', '--tool-arg', 'limit=3'],
    ].flat(),
    { env: { ...env, HOME: bridge.home, MCP_INSPECTOR_SECRET_STORE: 'memory' } },
  );

  const result = JSON.parse(stdout);
  expect(result.content[0].text).toContain('FR Nutra');
  expect('io.modelcontextprotocol/serverInfo' in (result._meta ?? {})).toBe(clientEra === 'modern');
});
