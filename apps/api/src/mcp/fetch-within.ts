import type { FastifyInstance } from 'fastify';

/** Stands for this very server in a URL. Nothing connects to it. */
export const WITHIN = 'http://countersign.invalid';

/** Calls the API without a socket, through all of its guards, checks and limits. */
export function fetchWithin(server: FastifyInstance): (url: string, init: RequestInit) => Promise<Response> {
  return async (url, { method, headers, body }) => {
    const reply = await server.inject({
      method: method as 'GET' | 'POST',
      url: url.slice(WITHIN.length),
      headers: Object.fromEntries(headers as Headers),
      payload: body as string | undefined,
    });
    return new Response(reply.body || null, {
      status: reply.statusCode,
      headers: reply.headers as Record<string, string>,
    });
  };
}
