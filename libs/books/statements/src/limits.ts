export const STATEMENT_LIMITS = {
  /** The limit of the file, and also of what a ZIP or gzip file unpacks to. */
  fileBytes: 1024 ** 3,
  zipEntries: 32,
  lines: 5_000_000,
  rowLength: 65_536,
  fieldLength: 8192,
  idLength: 255,
  /** The header has to be within this many lines, and within `headBytes`. */
  headerLine: 100,
  headBytes: 128 * 1024,
  batchRows: 2000,
  warnings: 20,
  mappingBytes: 64 * 1024,
} as const;
