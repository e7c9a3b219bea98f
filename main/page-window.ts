import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { app, BrowserWindow, nativeTheme, protocol, type BrowserWindowConstructorOptions } from 'electron';
import type { PageRequests } from '../common/ipc.ts';
import { appFolder, appIcon } from './app-files.ts';
import { answerPage, type Page } from './page-ipc.ts';

const SCHEME = 'trackily-bridge';

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
};

async function servePage({ url }: Request): Promise<Response> {
  // The URL parser has resolved any "..", and escapes are left undecoded, so the path stays inside the folder.
  const path = join(appFolder, 'dist', 'pages', new URL(url).pathname);
  const type = CONTENT_TYPES[extname(path)];
  const body = await readFile(path).catch(() => undefined);
  if (!type || !body) return new Response(null, { status: 404 });
  return new Response(body, {
    headers: { 'content-type': type, 'content-security-policy': CONTENT_SECURITY_POLICY },
  });
}

/** Pages get their own files and nothing else. Must be called before the app is ready. */
export function confinePages(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
  app.on('session-created', (session) => {
    // With a language set, Chromium downloads its dictionary from Google, even if nothing is spell-checked.
    session.setSpellCheckerLanguages([]);
    session.setSpellCheckerEnabled(false);
    session.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
    session.setPermissionCheckHandler(() => false);
  });
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

/** The window starts hidden, and is destroyed when it is closed or its page dies. */
export function openPage<Name extends Page>(
  page: Name,
  options: BrowserWindowConstructorOptions,
  handlers: PageRequests[Name],
): BrowserWindow {
  if (!protocol.isProtocolHandled(SCHEME)) protocol.handle(SCHEME, servePage);
  const window = new BrowserWindow({
    ...options,
    show: false,
    icon: appIcon,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1b1d21' : '#f5f6f8',
    webPreferences: {
      preload: join(appFolder, 'dist', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  const url = `${SCHEME}://pages/renderer/${page}/index.html`;
  answerPage(window, page, url, handlers);
  window.on('page-title-updated', (event) => event.preventDefault());
  window.webContents.on('render-process-gone', () => window.destroy());
  window.loadURL(url).catch(() => window.destroy());
  return window;
}
