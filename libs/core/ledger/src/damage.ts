import { Refusal } from '#core/refusal';

// Neither refusal has a Retry-After, since only an operator can help. The cause names the stream, and is only logged.

export function logDamaged(stream: string, revision: number): Refusal {
  const message =
    'A stored commit that this request depends on has been altered or is missing. An operator has to repair the log. Do not repeat the request under a new key.';
  const cause = new Error(`The hash chain of ${stream} is broken at revision ${revision}`);
  return new Refusal('unavailable', 'log_damaged', message, {}, { cause });
}

export function logUnreadable(stream: string, revision: number, error: unknown): Refusal {
  const message =
    'This instance cannot interpret a stored commit that this request depends on. A newer release may have written it.';
  const cause = new Error(`Could not fold ${stream} at revision ${revision}`, { cause: error });
  return new Refusal('unavailable', 'log_unreadable', message, {}, { cause });
}
