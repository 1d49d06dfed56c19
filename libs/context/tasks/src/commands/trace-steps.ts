import { randomUUID } from 'node:crypto';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Deployment } from '#context/directory';
import { type Caller, type IdKind, ownerOf, type UnsealingCheck } from '#context/identity';
import { LedgerCommand } from '#core/features';
import { type Idempotent, Ledger } from '#core/ledger';
import { notFound, orThrow } from '#core/refusal';
import { findStep, readStep, recordStep, type Step, traceOfStep } from '../domain/steps.js';
import { digestOf, TaskContext } from '../task-context.js';

const STEP_ID: IdKind = { prefix: 'stp', subject: 'trace_step' };

interface StepContent {
  /** The query, the context, the selection prompt or the output. */
  readonly text?: string;
  /** The model's stated reason. */
  readonly reason?: string;
}

export interface StepRequest extends StepContent, Pick<Step, 'kind' | 'model'> {
  readonly sources?: readonly string[];
}

export interface StepView extends StepContent, Pick<Step, 'taskId' | 'kind' | 'sources' | 'model'> {
  readonly id: string;
}

/** Records in a task's trace what the orchestrator did around the model. */
export class RecordTraceStep extends LedgerCommand<
  { taskId: string; request: StepRequest; key?: string },
  Idempotent<StepView>,
  Caller
> {}

@CommandHandler(RecordTraceStep)
export class RecordTraceStepHandler implements ICommandHandler<RecordTraceStep> {
  constructor(
    private readonly context: TaskContext,
    private readonly deployment: Deployment,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { taskId, request, key }, caller }: RecordTraceStep): Promise<Idempotent<StepView>> {
    const { kind, sources = [], model, text, reason } = request;
    const { owner, origin } = await this.context.named(taskId, caller);
    const stepId = this.deployment.idFor(STEP_ID.prefix, owner.userKey, `${taskId} ${key ?? randomUUID()}`);
    const sealed = owner.key.seal(JSON.stringify({ text, reason }), stepId);
    const fingerprint = digestOf(owner, JSON.stringify(request));
    const input = { stepId, taskId, kind, sources, model, sealed, fingerprint };
    return this.ledger.transact({ stream: owner.stream, decider: recordStep, input, origin }, (_, events) => ({
      result: viewOf(input),
      replayed: events.length === 0,
    }));
  }
}

/** Opens a step's sealed text, once the reading and its reason are in the log. */
export class ReadTraceStep extends LedgerCommand<
  { stepId: string; reason: string; checkUnsealed: UnsealingCheck },
  StepView,
  Caller
> {}

@CommandHandler(ReadTraceStep)
export class ReadTraceStepHandler implements ICommandHandler<ReadTraceStep> {
  constructor(
    private readonly context: TaskContext,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { stepId, reason, checkUnsealed }, caller }: ReadTraceStep): Promise<StepView> {
    const { stream, key } = await this.context.owner(ownerOf(stepId, STEP_ID, caller), STEP_ID.subject);
    await checkUnsealed(
      await this.ledger.read(stream, (view) => orThrow(traceOfStep(view, stepId) ?? notFound(STEP_ID.subject))),
    );
    const input = { stepId, sealedReason: key.seal(reason, stepId) };
    const step = await this.ledger.transact({ stream, decider: readStep, input, origin: caller }, (view) =>
      orThrow(findStep(view, stepId) ?? notFound(STEP_ID.subject)),
    );
    return { ...viewOf(step), ...(JSON.parse(key.open(step.sealed, stepId)) as StepContent) };
  }
}

function viewOf({ stepId, taskId, kind, sources, model }: Step): StepView {
  return { id: stepId, taskId, kind, sources, model };
}
