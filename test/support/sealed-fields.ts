import { parseCommit } from '#core/ledger';
import { Settings } from '#core/settings';
import { withLog } from '#server';

/** These are in no user's stream, so no export has them, and an unsealing lists them as `not_offered`. */
const NEVER_OPENED = ['ItemLabelled.sealedName', 'PolicyContextRead.sealedReason', 'UnsealingRequested.sealedReason'];

/** The `sealed…` fields of a data folder's events that no module declares, and that an export would leave sealed. */
export function undeclaredSealedFields(data: string) {
  return withLog(new Settings({ DATA_DIR: data }), async (log, features) => {
    const commits = await log.readAll(0, Number.MAX_SAFE_INTEGER);
    const undeclared = commits
      .flatMap((commit) => parseCommit(commit).events)
      .flatMap((event) =>
        Object.keys(event)
          .filter((field) => field.startsWith('sealed') && !features.sealedField(event.type, field))
          .map((field) => `${event.type}.${field}`),
      );
    return [...new Set(undeclared)].filter((name) => !NEVER_OPENED.includes(name));
  });
}
