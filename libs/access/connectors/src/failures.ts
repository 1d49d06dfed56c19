import { Refusal } from '#core/refusal';

/** `what` must not quote the source, whose answers and addresses can hold personal data or a secret. */
export function sourceFailed(connector: string, what: string): Refusal {
  return new Refusal('unavailable', 'source_unavailable', `The data source ${connector} ${what}.`, {
    retryAfterSeconds: 1,
  });
}

export function tooMuchData(connector: string, limit: string): Refusal {
  return new Refusal(
    'unprocessable',
    'too_much_data',
    `The data source ${connector} has more than ${limit} for this read. Ask for a shorter date range.`,
  );
}
