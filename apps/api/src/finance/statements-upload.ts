import { writeFile } from 'node:fs/promises';
import type { FastifyInstance, FastifyRequest, onRequestHookHandler } from 'fastify';
import { STATEMENT_LIMITS } from '#finance';
import { Refusal } from '#refusal';

const UPLOAD_URL = '/v1/statements';
const UNREAD = 'application/x-countersign-unread';

const leaveUnread: onRequestHookHandler = (request, _, done) => {
  const isForm = /^multipart\//i.test(request.headers['content-type'] ?? '');
  request.raw.headers['content-type'] = UNREAD;
  done(
    isForm ? new Refusal('invalid', 'statement_in_form', 'Send the file itself as the body, not a form.') : undefined,
  );
};

/** Whatever type a client gives a statement, no parser takes it: the route reads it, once the caller is known. */
export function acceptStatementFiles(fastify: FastifyInstance): void {
  fastify.addContentTypeParser(UNREAD, (_, __, done) => done(null));
  fastify.addHook('onRoute', (route) => {
    if (route.method === 'POST' && route.url === UPLOAD_URL) route.onRequest = [leaveUnread];
  });
}

function checkSize(bytes: number): void {
  const { fileBytes } = STATEMENT_LIMITS;
  if (bytes > fileBytes)
    throw new Refusal('too_large', 'statement_too_large', `A statement may be at most ${fileBytes} bytes.`);
}

async function* limited({ raw, headers }: FastifyRequest): AsyncGenerator<Buffer> {
  checkSize(Number(headers['content-length'] ?? 0));
  let bytes = 0;
  try {
    // The connection has to outlive a refusal, in order to carry it.
    for await (const chunk of raw.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      checkSize((bytes += chunk.length));
      yield chunk;
    }
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal('invalid', 'upload_cut_short', 'The upload did not arrive whole.');
  }
}

export function saveUpload(request: FastifyRequest, path: string): Promise<void> {
  return writeFile(path, limited(request), { mode: 0o600 });
}
