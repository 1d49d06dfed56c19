import type { IncomingMessage } from 'node:http';
import { finished, Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply } from 'fastify';

declare module 'fastify' {
  interface FastifyContextConfig {
    maxBodyBytes?: number;
  }
}

/** The limit of every route whose `@Operation` names no other limit. */
export const MAX_BODY_BYTES = 64 * 1024;
/** Room for the largest policy, also when it is indented and every character is escaped. */
export const MAX_POLICY_BODY_BYTES = 2 * 2 ** 20;
export const MAX_TEXT_CHARACTERS = 65_536;
/** The limit for content that is examined and not stored. The longest text fits, even with every character escaped. */
export const MAX_BULK_BODY_BYTES = 512 * 1024;
/** The limit for long content that is stored. A commit holds it twice, sealed, and still has to fit in one append. */
export const MAX_RECORDED_BODY_BYTES = 256 * 1024;

export function applyBodyLimits(fastify: FastifyInstance): void {
  fastify.addHook('onRoute', (route) => {
    route.bodyLimit ??= route.config?.maxBodyBytes;
  });
}

/**
 * Sends the whole text at once, but ends the reply only when the request has arrived. Closing a connection with bytes
 * unread resets it, and most clients then report that instead of the reply. `endSlowClients` bounds the wait.
 */
export function sendDespiteUnreadBody(reply: FastifyReply, text: string): void {
  const { raw, headers } = reply.request;
  const hasBody = headers['transfer-encoding'] !== undefined || Number(headers['content-length']) > 0;
  // A call from within the process has no socket, and its request has no `complete` flag.
  if (!hasBody || (raw as Partial<IncomingMessage>).complete !== false || raw.destroyed) {
    void reply.send(text);
    return;
  }
  const rest = new Readable({ read: () => undefined });
  rest.push(text);
  finished(raw.resume(), () => rest.push(null));
  // With this header, a client takes the reply as whole while the server is still reading.
  void reply.header('content-length', Buffer.byteLength(text)).send(rest);
}
