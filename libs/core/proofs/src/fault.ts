import { Refusal } from '#core/refusal';

export type FaultCode =
  | 'unreadable'
  | 'bad_signature'
  | 'commit_changed'
  | 'commit_dropped'
  | 'commit_inserted'
  | 'commit_reordered'
  | 'tail_cut'
  | 'root_mismatch'
  | 'history_rewritten'
  | 'consistency_unproven';

/** Where the first fault is. */
export interface Place {
  /** The commit's place in the global order, from 0. */
  readonly index?: number;
  readonly stream?: string;
  readonly revision?: number;
  /** The line of the commits file, counted from 1. */
  readonly line?: number;
}

/** Why evidence does not verify. */
export class Fault extends Refusal {
  constructor(code: FaultCode, message: string, { index, stream, revision, line }: Place = {}) {
    super('unprocessable', code, message, { index, stream, revision, line });
  }
}

export function nameOf({ index, stream, revision, line }: Place): string {
  const particulars = [
    stream !== undefined && `revision ${revision ?? 0} of ${stream}`,
    line !== undefined && `line ${line}`,
  ].filter((part) => part !== false);
  const commit = index === undefined ? 'The commit' : `Commit ${index}`;
  return particulars.length === 0 ? commit : `${commit} (${particulars.join(', ')})`;
}

/** A fault whose message starts with the commit's name. */
export function faultAt(code: FaultCode, place: Place, what: string): Fault {
  return new Fault(code, `${nameOf(place)} ${what}.`, place);
}
