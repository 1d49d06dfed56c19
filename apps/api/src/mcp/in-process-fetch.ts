import type { FastifyInstance } from 'fastify';
import type { Received } from '#client';

/** Stands for this very server in a URL. Nothing connects to it. */
export const IN_PROCESS_URL = 'http://countersign.invalid';

/** Calls the API without a socket, through all of its guards, checks and limits. */
export function inProcessFetch(server: FastifyInstance): (url: string, init: RequestInit) => Promise<Received> {
  return async (url, { method, headers, body }) => {
    const reply = await server.inject({
      method: method as 'GET' | 'POST',
      url: url.slice(IN_PROCESS_URL.length),
      headers: Object.fromEntries(headers as Headers),
      payload: body as string | undefined,
    });
    // A real Response would put the text through a stream, which costs as much as the request did.
    return {
      status: reply.statusCode,
      statusText: reply.statusMessage,
      headers: new Headers(reply.headers as Record<string, string>),
      text: () => Promise.resolve(reply.body),
      blob: () => Promise.resolve(new Blob([reply.rawPayload])),
    };
  };
}
