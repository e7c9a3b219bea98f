import { contextBridge, ipcRenderer } from 'electron';
import type { AppWindowApi, PageEvents, PageRequests, PromptWindowApi } from '../common/ipc.ts';

function request<Reply>(
  channel: keyof PageRequests['app'] | keyof PageRequests['prompt'],
  payload?: unknown,
): Promise<Reply> {
  return ipcRenderer.invoke(channel, payload);
}

function listen<Channel extends keyof PageEvents>(
  channel: Channel,
  listener: (payload: PageEvents[Channel]) => void,
): () => void {
  // The event stays on this side: it would hand ipcRenderer to the page.
  const forward = (_: unknown, payload: PageEvents[Channel]): void => listener(payload);
  ipcRenderer.on(channel, forward);
  return () => void ipcRenderer.off(channel, forward);
}

const appWindow: AppWindowApi = {
  run: (name, input) => request('run', { name, input }),
  copy: (text) => request('copy', text),
  showPrompt: () => request('showPrompt'),
  onChange: (listener) => listen('change', listener),
  onNavigate(listener) {
    void request<PageEvents['navigate']>('destination').then(listener);
    return listen('navigate', listener);
  },
};

const promptWindow: PromptWindowApi = {
  load: () => request('load'),
  show: (height) => request('show', height),
  keep: (entries) => request('keep', entries),
  reply: (reply) => request('reply', reply),
};

if (location.pathname.includes('/prompt/')) contextBridge.exposeInMainWorld('promptWindow', promptWindow);
else contextBridge.exposeInMainWorld('bridge', appWindow);
