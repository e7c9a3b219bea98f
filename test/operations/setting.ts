import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../common/user-error.ts';

export const codeOf = async (work: Promise<unknown>) => (await attempt(() => work)).problem?.code;

export function claudeConfig(home: string) {
  const path = join(home, '.config', 'Claude', 'claude_desktop_config.json');
  return {
    path,
    servers: () => JSON.parse(readFileSync(path, 'utf8')).mcpServers ?? {},
    write(mcpServers: object) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, JSON.stringify({ mcpServers }, null, 2));
    },
  };
}

export const clearTextEntry = ({ url, token }) => ({
  command: 'npx',
  args: ['mcp-remote', url, '--header', `Authorization: Bearer ${token}`],
});

export function filesHolding(folder: string, text: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text));
}

export const toolNames = async (client) =>
  (await client.request('tools/list')).result.tools.map(({ name }) => name);
