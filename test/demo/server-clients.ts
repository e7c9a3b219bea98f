import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as LegacyClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as LegacyTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { onTestFinished } from 'vitest';
import { simulatedTrackily } from '../support/simulator.ts';

export const start = (era, options = {}) => simulatedTrackily({ era, ...options });

/** The official client of that era, and a way to call a tool for the JSON in its text. */
export async function connect(era, { url, token }) {
  const info = { name: 'test', version: '1' };
  const client =
    era === 'legacy'
      ? new LegacyClient(info)
      : new Client(info, {
          versionNegotiation: { mode: 'auto' },
          capabilities: { elicitation: { form: {}, url: {} } },
        });
  const Transport = era === 'legacy' ? LegacyTransport : StreamableHTTPClientTransport;
  await client.connect(
    new Transport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } }),
  );
  onTestFinished(() => client.close());
  const call = async (name, input = {}) =>
    JSON.parse((await client.callTool({ name, arguments: input })).content[0].text);
  return { client, call };
}

export async function open(era, options) {
  const simulator = await start(era, options);
  return { simulator, ...(await connect(era, simulator)) };
}

export function post({ url, token }, body, headers = {}) {
  return fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
}
