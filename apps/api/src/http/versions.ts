import type { FastifyReply } from 'fastify';
import type { PolicyVersion } from '#context/policy';

/** The versions that an If-Match header names. Undefined when any will do. */
export function versionsIn(ifMatch: string | undefined): number[] | undefined {
  if (ifMatch === undefined || ifMatch.trim() === '*') return undefined;
  // A proxy that compresses marks the tag as weak, and people leave out the quotes.
  return ifMatch.split(',').flatMap((tag) => /^\s*(?:W\/)?"?(\d{1,15})"?\s*$/.exec(tag)?.slice(1).map(Number) ?? []);
}

export function tagged<Document>(reply: FastifyReply, { version, document }: PolicyVersion<Document>): Document {
  void reply.header('ETag', `"${version}"`);
  return document;
}
