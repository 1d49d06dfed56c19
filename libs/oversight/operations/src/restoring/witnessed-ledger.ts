import { COMMITS_LOST, servicePaused } from '#context/directory';
import type { AppendResult, Commit } from '#core/event-log';
import type { Answer, DecisionRequest } from '#core/ledger';
import { ObservedLedger } from '../telemetry/observed-ledger.js';
import type { LogWitness } from './log-witness.js';

/** Reports each append to the `LogWitness`, so that even the first decision on a log that has gone back is not acted on. */
export class WitnessedLedger extends ObservedLedger {
  constructor(
    private readonly witness: LogWitness,
    ...parts: ConstructorParameters<typeof ObservedLedger>
  ) {
    super(...parts);
  }

  /** An urgent command only stops or settles money, so its result holds whatever the log has lost. */
  override transact<Input, Result = void>(command: DecisionRequest<Input>, answer?: Answer<Result>): Promise<Result> {
    const deciding = super.transact(command, answer);
    return command.decider.urgent ? deciding : deciding.then(this.unlessLost);
  }

  protected override async append(commits: readonly Commit[], resends = 0): Promise<AppendResult> {
    if (resends > 0) {
      this.witness.expect();
      return super.append(commits, resends);
    }
    const before = this.witness.newest;
    const position = await super.append(commits);
    const commit = commits.at(-1);
    const checking = commit && position !== 'conflict' ? this.witness.noteAppend(commit, position, before) : undefined;
    if (checking) await checking;
    return position;
  }

  private readonly unlessLost = <Result>(result: Result): Result => {
    if (this.witness.lost) throw servicePaused(`${COMMITS_LOST} Send the same request later.`);
    return result;
  };
}
