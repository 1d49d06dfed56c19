import { randomUUID } from 'node:crypto';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import { Ledger } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { Clock, DAY_MS } from '#core/time';
import { Providers } from '#spending/providers';
import { accountNamed } from '../accounts.js';
import { actorOf, getRun, requestRun, type Run, RUNS_STREAM, type RunTerms } from '../domain/runs.js';
import { derivedId } from '../ids.js';

const MAX_REQUESTED_DAYS = 366;

interface RunRequest {
  readonly provider: string;
  /** By default, a day before `to`. */
  readonly from?: number;
  /** By default, now. */
  readonly to?: number;
  /** Set by the daily job, so that each day gets one run. */
  readonly scheduledId?: string;
}

/** Only records the request. `RunReconciliation` carries it out. */
export class RequestReconciliation extends LedgerCommand<RunRequest, Run> {}

@CommandHandler(RequestReconciliation)
export class RequestReconciliationHandler implements ICommandHandler<RequestReconciliation> {
  constructor(
    private readonly ledger: Ledger,
    private readonly providers: Providers,
    private readonly clock: Clock,
  ) {}

  async execute({ input: { provider, scheduledId, ...range }, caller }: RequestReconciliation): Promise<Run> {
    const { to = this.clock.now() + 1, from = to - DAY_MS } = range;
    if (from >= to || to - from > MAX_REQUESTED_DAYS * DAY_MS)
      throw new Refusal('invalid', 'invalid_range', `from must be before to, by at most ${MAX_REQUESTED_DAYS} days.`);
    const runId = scheduledId ?? derivedId('run', randomUUID());
    const trigger: RunTerms['trigger'] = scheduledId === undefined ? 'request' : 'schedule';
    const input = { ...accountNamed(this.providers, provider), runId, trigger, from, to, by: actorOf(caller) };
    const command = { stream: RUNS_STREAM, decider: requestRun, input, origin: caller };
    return this.ledger.transact(command, (stream) => getRun(stream, runId));
  }
}
