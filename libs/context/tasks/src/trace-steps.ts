import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { Deployment } from '#context/directory';
import { type Caller, type IdKind, ownerOf, type Warrant } from '#context/identity';
import { type Idempotent, Ledger } from '#core/ledger';
import { notFound, orThrow } from '#core/refusal';
import { findStep, readStep, recordStep, type Step, traceOfStep } from './domain/steps.js';
import { digestOf, TaskContext } from './task-context.js';

const STEP_ID: IdKind = { prefix: 'stp', subject: 'trace_step' };

export interface StepContent {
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

/** What the orchestrator did around the model, recorded in the task's trace. */
@Injectable()
export class TraceSteps {
  constructor(
    private readonly context: TaskContext,
    private readonly deployment: Deployment,
    private readonly ledger: Ledger,
  ) {}

  async record(
    taskId: string,
    request: StepRequest,
    key: string | undefined,
    caller: Caller,
  ): Promise<Idempotent<StepView>> {
    const { kind, sources = [], model, text, reason } = request;
    const { owner, origin } = await this.context.named(taskId, caller);
    const stepId = this.deployment.idFor(STEP_ID.prefix, owner.userKey, `${taskId} ${key ?? randomUUID()}`);
    const sealed = owner.key.seal(JSON.stringify({ text, reason }), stepId);
    const input = {
      stepId,
      taskId,
      kind,
      sources,
      model,
      sealed,
      fingerprint: digestOf(owner, JSON.stringify(request)),
    };
    return this.ledger.transact({ stream: owner.stream, decider: recordStep, input, origin }, (_, events) => ({
      result: viewOf(input),
      replayed: events.length === 0,
    }));
  }

  /** Opens the step's text, once the reading and its reason are in the log. */
  async read(stepId: string, reason: string, caller: Caller, warrant: Warrant): Promise<StepView> {
    const { stream, key } = await this.context.owner(ownerOf(stepId, STEP_ID, caller), STEP_ID.subject);
    await warrant(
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
