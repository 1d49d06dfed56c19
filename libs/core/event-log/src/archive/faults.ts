import { Refusal, unavailable } from '#core/refusal';

// These refusals reach callers over HTTP, so they name no folder or bucket. A cause, which may, is only logged.

export function archiveNotConfigured(): Refusal {
  const remedy = advice('Set ARCHIVE_DIR or ARCHIVE_S3_URL to where the segments are');
  return unavailable('archive_not_configured', 'Part of the log is archived, but no archive is configured.', remedy);
}

export function archiveUnavailable(segment: string, cause: unknown): Refusal {
  return unavailable('archive_unavailable', `The archive's segment ${segment} cannot be reached.`, cause);
}

export function archiveDamaged(fault: string): Refusal {
  const remedy = advice('Check where the archive is configured to be, or put its files back from a backup');
  return new Refusal('unavailable', 'archive_damaged', `The archive is damaged: ${fault}.`, {}, { cause: remedy });
}

export function isArchiveFault(error: unknown): error is Refusal {
  return error instanceof Refusal && error.kind === 'unavailable' && error.code.startsWith('archive_');
}

function advice(text: string): Refusal {
  return new Refusal('invalid', 'invalid_configuration', `${text}.`);
}
