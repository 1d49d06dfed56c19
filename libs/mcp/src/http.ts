import { createMcpHandler } from '@modelcontextprotocol/server';
import { createServer } from './server.js';
import type { Session } from './tool.js';

/** Answers one request of streamable HTTP, whose sender has been authenticated. Nothing is kept for the next. */
export function answerHttp(request: Request, parsedBody: unknown, session: Session): Promise<Response> {
  // The tools never change, and a subscription would only hold a connection open.
  return createMcpHandler(() => createServer(session), { maxSubscriptions: 0 }).fetch(request, { parsedBody });
}
