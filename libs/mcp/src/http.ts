import {
  createMcpHandler,
  isLegacyRequest,
  type McpServer,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { createServer } from './server.js';
import type { Session } from './tool.js';

/** Answers one request of streamable HTTP, whose sender has been authenticated. Nothing is kept for the next. */
export async function answerHttp(request: Request, parsedBody: unknown, session: Session): Promise<Response> {
  const called = toolCalledBy(parsedBody);
  const newServer = (): McpServer => createServer(session, called);
  if (called !== undefined && request.method === 'POST' && (await isLegacyRequest(request, parsedBody)))
    return answerAsJson(request, parsedBody, newServer());
  // The tools never change, and a subscription would only hold a connection open.
  return createMcpHandler(newServer, { maxSubscriptions: 0 }).fetch(request, { parsedBody });
}

function toolCalledBy(message: unknown): unknown {
  const { method, params } = (message ?? {}) as { method?: unknown; params?: { name?: unknown } | null };
  return method === 'tools/call' ? params?.name : undefined;
}

/** The SDK's handler answers a 2025 call with a stream of events, which costs both ends more than the one result in it. */
async function answerAsJson(request: Request, parsedBody: unknown, server: McpServer): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    return await transport.handleRequest(request, { parsedBody });
  } finally {
    await server.close();
  }
}
