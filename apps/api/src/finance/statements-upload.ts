import { writeFile } from 'node:fs/promises';
import type { FastifyInstance, FastifyRequest, onRequestHookHandler } from 'fastify';
import { STATEMENT_LIMITS, withScratchFile } from '#books/statements';
import { Refusal } from '#core/refusal';

const UPLOAD_URL = '/v1/statements';
const UNREAD = 'application/x-countersign-unread';
/** What the files that are arriving, waiting or being imported may take up together. */
const MAX_SPOOLED_BYTES = 4 * STATEMENT_LIMITS.fileBytes;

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

async function* limited({ raw, headers }: FastifyRequest, onBytes: (bytes: number) => void): AsyncGenerator<Buffer> {
  checkSize(Number(headers['content-length'] ?? 0));
  let bytes = 0;
  try {
    // The connection has to outlive a refusal, in order to carry it.
    for await (const chunk of raw.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      checkSize((bytes += chunk.length));
      onBytes(chunk.length);
      yield chunk;
    }
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal('invalid', 'upload_cut_short', 'The upload did not arrive whole.');
  }
}

export function tooManyImports(message: string): Refusal {
  return new Refusal('too_many', 'too_many_imports', message, { retryAfterSeconds: 10 });
}

/** Uploads are limited by the bytes that have arrived, and not by their number, so stalled ones keep nobody out. */
export class Uploads {
  private spooledBytes = 0;

  /** Gives `work` the path of the request's body, once all of that has arrived. */
  async withFile<Result>(request: FastifyRequest, work: (path: string) => Promise<Result>): Promise<Result> {
    let ownBytes = 0;
    const count = (bytes: number): void => {
      ownBytes += bytes;
      this.spooledBytes += bytes;
      if (this.spooledBytes > MAX_SPOOLED_BYTES) throw tooManyImports('This instance has no room for more uploads.');
    };
    return withScratchFile(async (path) => {
      await writeFile(path, limited(request, count), { mode: 0o600 });
      return work(path);
    }).finally(() => (this.spooledBytes -= ownBytes));
  }
}
