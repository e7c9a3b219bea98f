// Stands for "undici" in the bundles. Its index also loads fetch, WebSocket, caches and mocks at every start.
import methods from 'undici/lib/api/index.js';
import Dispatcher from 'undici/lib/dispatcher/dispatcher.js';

Object.assign(Dispatcher.prototype, methods);

export { default as Client } from 'undici/lib/dispatcher/client.js';
