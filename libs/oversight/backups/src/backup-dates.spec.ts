import { HOUR_MS } from '#core/time';
import { BackupDates } from './backup-dates.js';

// All in hours: the commits, the backup, the restore, and then the expected start of the loss.
it.each([
  ['the backup, when the log has no gap', [0, 0.5, 1], 1.5, 2, 1.5],
  ['the commit before a jump, also when the wrong time has passed since', [0, 1, 9], 9, 20, 1],
  ['the last commit, when only the backup is dated after the jump', [0, 1], 9, 20, 1],
  [
    'the backup, when the only gap is more than 30 days old',
    Array.from({ length: 800 }, (_, n) => n && n + 9),
    808,
    809,
    808,
  ],
  ['30 days ago, when the backup is dated after the restore', [9], 9, 2, 2 - 720],
])('takes the loss to begin at %s', (_, commits, takenAt, now, expected) => {
  const dates = new BackupDates(takenAt * HOUR_MS);
  for (const at of commits) dates.note('user-1', at * HOUR_MS);

  expect(dates.restoreAt(now * HOUR_MS)).toEqual({ backupAt: expected * HOUR_MS, restoredAt: now * HOUR_MS });
});
