// The least that two processes can cost: lines are copied, and nothing is read, checked or logged.
const { connect, createServer } = require('node:net');

const [role, socketPath, url, token] = process.argv.slice(2);

if (role === 'launcher') {
  process.stdin.pipe(connect(socketPath)).pipe(process.stdout);
} else {
  const pool = new (require('undici').Pool)(new URL(url).origin);
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const relay = (socket, body) => {
    const chunks = [];
    const onResponseEnd = () => {
      if (chunks.length === 0) return;
      socket.cork();
      setImmediate(() => socket.uncork());
      for (const chunk of [...chunks, '\n']) socket.write(chunk);
    };
    const onResponseData = (_, chunk) => chunks.push(chunk);
    const handler = {
      onRequestStart() {},
      onResponseStart() {},
      onResponseData,
      onResponseEnd,
      onResponseError() {},
    };
    pool.dispatch({ path: '/mcp', method: 'POST', headers, body }, handler);
  };
  createServer((socket) =>
    socket.on('data', (lines) => {
      for (const line of lines.toString().split('\n')) if (line) relay(socket, line);
    }),
  ).listen(socketPath, () => console.log('listening'));
}
