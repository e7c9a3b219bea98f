import { startBridge } from '../support/bridge.ts';
import { startScriptedServer } from '../support/scripted-server.ts';

export const ERAS = ['legacy', 'modern'] as const;
/** The client's era, then the instance's. */
export const PAIRS = ERAS.flatMap((client) => ERAS.map((server) => [client, server] as const));

export const meta = (name: string) => `io.modelcontextprotocol/${name}`;

/** A scripted instance behind the real engine, and one host connected through a real launcher. */
export async function startRelay(
  script: Parameters<typeof startScriptedServer>[0],
  clientEra: 'legacy' | 'modern' = 'legacy',
  opening = {},
) {
  const server = await startScriptedServer(script);
  const bridge = await startBridge();
  const instance = await bridge.add(server);
  const client = await bridge.connect(clientEra, opening);
  return { server, bridge, instance, client, person: bridge.person };
}

export const toolNames = async (client) =>
  (await client.request('tools/list')).result.tools
    .map(({ name }) => name)
    .filter((name) => !name.startsWith('trackily_'));
