import type { Change } from '#context/policy';

/** One line for each: `+` added, `-` removed, `~` changed. */
export function changeLines(changes: readonly Change[]): string[] {
  return changes.map(({ path, before, after }) => {
    const place = path.join(' > ');
    if (before === undefined) return `  + ${place}: ${JSON.stringify(after)}`;
    if (after === undefined) return `  - ${place}: ${JSON.stringify(before)}`;
    return `  ~ ${place}: ${JSON.stringify(before)} -> ${JSON.stringify(after)}`;
  });
}
