import { Refusal } from '#refusal';

export function keyReused(): Refusal {
  return new Refusal(
    'unprocessable',
    'idempotency_key_reused',
    'This Idempotency-Key was first used with a different request.',
  );
}
