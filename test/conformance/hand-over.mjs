// The suite's "client": it hands the scenario to the test that holds the bridge, and waits for that to finish.
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const body = JSON.stringify({ url: process.argv.at(-1), context });
await fetch(process.env.HAND_OVER_URL, { method: 'POST', body });
