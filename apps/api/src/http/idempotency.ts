import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Idempotent } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { requestOf } from './access.js';

const MAX_KEY_LENGTH = 255;

export const IdempotencyKey = createParamDecorator((need: 'optional' | undefined, context: ExecutionContext) => {
  const key = requestOf(context).headers['idempotency-key'];
  if (key === undefined && need === 'optional') return undefined;
  if (typeof key !== 'string' || key === '') {
    throw new Refusal(
      'invalid',
      'idempotency_key_required',
      'Send an Idempotency-Key header, and the same one when you retry.',
    );
  }
  if (key.length > MAX_KEY_LENGTH) {
    throw new Refusal(
      'invalid',
      'idempotency_key_invalid',
      `The Idempotency-Key is longer than ${MAX_KEY_LENGTH} characters.`,
    );
  }
  return key;
});

export function idempotently<Result>(reply: FastifyReply, { result, replayed }: Idempotent<Result>): Result {
  if (replayed) void reply.status(200).header('Idempotent-Replayed', 'true');
  return result;
}
