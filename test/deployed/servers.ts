import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished, vi } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';
import { NGINX, PYTHON } from '../support/server-needs.ts';
import { makeCertificate } from '../upstream/certificates.ts';

export const GATE = { name: 'X-Gate-Key', value: 'gate-7f3a9c1e5b2d' };

function start(command: string, args: string[], env = {}) {
  const child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  onTestFinished(async () => void (child.kill('SIGKILL'), await ended));
  return child;
}

export async function startPythonTracker() {
  const token = 'python-token-0123456789';
  const lines = createInterface(
    start(PYTHON, [join(import.meta.dirname, 'tracker.py')], { TOKEN: token, PYTHONWARNINGS: 'ignore' })
      .stdout,
  );
  const [port] = await once(lines, 'line');
  const executions = [];
  lines.on('line', (line) => executions.push(JSON.parse(line)));
  return { url: `http://127.0.0.1:${port}/api/mcp/v1`, token, executions };
}

async function freePort() {
  const listener = createServer();
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

/**
 * nginx as people put it before a tracker: TLS from a private authority, the tracker under /trk/, a required header
 * and User-Agent. It asks a second nginx server for gzip, and so compresses whatever the client accepts, as some CDNs do.
 */
export async function startNginx(tracker: { url: string }, directives = '') {
  const folder = scratchFolder();
  const authority = makeCertificate({ isAuthority: true });
  const { key, cert, fingerprint } = makeCertificate({ issuer: authority });
  const [port, { origin, host, pathname }] = [await freePort(), new URL(tracker.url)];
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${name};`,
  );
  const config = `
    daemon off; master_process off; pid nginx.pid; events {}
    http {
      ${temporary.join(' ')}
      log_format answers '$status $sent_http_content_encoding';
      access_log off;
      proxy_http_version 1.1; proxy_buffering off;
      server {
        listen 127.0.0.1:${port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        access_log answers.log answers;
        ${directives}
        location / { return 404; }
        location /trk/ {
          if ($http_user_agent = "") { return 403; }
          if ($http_x_gate_key != "${GATE.value}") { return 403; }
          proxy_set_header Accept-Encoding gzip;
          proxy_pass http://unix:${folder}/gzip.sock:/;
        }
      }
      server {
        listen unix:${folder}/gzip.sock;
        gzip on; gzip_min_length 1; gzip_types application/json text/event-stream;
        location / { proxy_set_header Host ${host}; proxy_pass ${origin}; }
      }
    }`;
  const files = { 'nginx.conf': config, 'key.pem': key, 'cert.pem': cert, 'authority.pem': authority.cert };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  start(NGINX, ['-p', folder, '-c', 'nginx.conf', '-e', 'error.log']);
  await vi.waitUntil(() => existsSync(join(folder, 'nginx.pid')), { timeout: 10_000 });
  const site = `https://127.0.0.1:${port}/trk`;
  return {
    site,
    url: site + pathname,
    fingerprint,
    authorityFile: join(folder, 'authority.pem'),
    /** A status and an encoding for each request. */
    answers: () => readFileSync(join(folder, 'answers.log'), 'utf8').split('\n'),
  };
}
