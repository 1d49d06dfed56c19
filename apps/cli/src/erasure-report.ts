import type { Reapplied } from '#oversight/erasure';

export function describeReapplied({ known, reapplied }: Reapplied, files: readonly string[]): string {
  const count = `Erased ${reapplied} user${reapplied === 1 ? '' : 's'} again, of ${known} known to have been erased`;
  return files.length === 0
    ? `${count}. No erasure list was read, so users who were erased after the backup may be back: run \`countersign erasure apply FILE\`.`
    : `${count}, going by ${files.join(' and ')}.`;
}
