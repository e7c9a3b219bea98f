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
  try {
    return readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((path) => readFileSync(path).includes(text));
  } catch (error) {
    // A running app has renamed a file that it was writing, so the search starts again.
    if (error.code === 'ENOENT' && error.path.includes('.tmp-')) return filesHolding(folder, text);
    throw error;
  }
}

export const toolNames = async (client) =>
  (await client.request('tools/list')).result.tools.map(({ name }) => name);
