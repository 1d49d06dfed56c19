import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createClient } from '#client';
import { Api } from './api.js';
import { createServer } from './server.js';

/** Within the minute that a client waits for a call, the model should learn that it has to try again. */
const PATIENCE = { timeoutMs: 20_000, maxRetries: 1 };

/** Serves until standard input ends. `token` is asked before each call, so it may be renewed. */
export function serveOverStdio(baseUrl: string, token: () => string): void {
  const api = new Api(createClient({ baseUrl, token, ...PATIENCE }));
  serveStdio(() => createServer({ api, mayWait: () => true }));
}
