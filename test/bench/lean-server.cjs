// A modern server that costs next to nothing: it asks the simulated one each question once, then answers from memory.
const { createServer } = require('node:http');
const { Readable } = require('node:stream');

const [url] = process.argv.slice(2);
const answers = new Map();

function ask(request, body, { method, params }) {
  const headers = {
    authorization: request.headers.authorization,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    'mcp-protocol-version': '2026-07-28',
    'mcp-method': method,
    ...(params?.name && { 'mcp-name': params.name }),
  };
  return fetch(url, { method: 'POST', headers, body });
}

async function resultOf(request, body, message) {
  const text = await (await ask(request, body, message)).text();
  const { result, error } = JSON.parse(text.slice(text.indexOf('{')));
  return Buffer.from(JSON.stringify({ result, error }).slice(1));
}

async function serve(request, response, body) {
  const message = JSON.parse(body || '{}');
  if (message.id === undefined) return response.writeHead(request.method === 'POST' ? 202 : 405).end();
  if (message.method === 'subscriptions/listen') {
    const stream = Readable.fromWeb((await ask(request, body, message)).body).on('error', () =>
      response.end(),
    );
    return stream.pipe(response.writeHead(200, { 'content-type': 'text/event-stream' }));
  }
  const key = JSON.stringify([message.method, message.params?.name, message.params?.arguments]);
  if (!answers.has(key)) answers.set(key, await resultOf(request, body, message));
  const [head, rest] = [`{"jsonrpc":"2.0","id":${JSON.stringify(message.id)},`, answers.get(key)];
  response.writeHead(200, {
    'content-type': 'application/json',
    'content-length': head.length + rest.length,
  });
  response.cork();
  response.write(head);
  response.end(rest);
}

const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => serve(request, response, Buffer.concat(chunks).toString()));
}).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
