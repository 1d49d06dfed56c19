import { randomUUID } from 'node:crypto';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { byPosition, DETECTOR_VERSION } from '#access/detector';
import type { Caller } from '#context/identity';
import { Ledger, streamId } from '#core/ledger';
import { Policies } from '#context/policy';
import { orThrow } from '#core/refusal';
import { rootIdOf, TaskContext, unendedTask } from '#context/tasks';
import { LedgerCommand } from '#core/features';
import { countFindings, type Finding } from '../domain/findings.js';
import { type Action, SCREENING_POLICY } from '../domain/policy.js';
import {
  actionFor,
  audienceOf,
  BLOCK_MESSAGES,
  type Layer,
  type ModelReport,
  type OutputScreened,
  redact,
  screenOutput,
} from '../domain/verdict.js';
import type { RestrictedValues } from '../fingerprints/fingerprinter.js';
import { TaskFingerprints } from '../fingerprints/task-fingerprints.js';
import { LocalModel } from '../model/local-model.js';
import { applyRules } from '../rules.js';

export interface Screening {
  readonly id: string;
  readonly verdict: Action;
  /** What may be sent. Null when it is blocked. */
  readonly text: string | null;
  readonly findings: readonly (Finding & { readonly action: Action })[];
  readonly reasons: readonly { readonly code: string; readonly message: string }[];
  readonly layers: readonly Layer[];
  readonly model?: ModelReport;
  readonly policyVersion: number;
}

/** Leaves out each finding that lies inside another of its kind, such as a drug's name inside its name and dose. */
function widest(findings: readonly Finding[]): Finding[] {
  const reach = new Map<string, number>();
  return findings.toSorted(byPosition).filter(({ type, level, source, end }) => {
    const kind = `${type} ${level} ${source ?? ''}`;
    if (end <= (reach.get(kind) ?? 0)) return false;
    reach.set(kind, end);
    return true;
  });
}

/** The output gate. The verdict is in the log before it is returned, and the text is never stored. */
export class ScreenOutput extends LedgerCommand<
  { taskId: string; text: string; audience: string },
  Screening,
  Caller
> {}

@CommandHandler(ScreenOutput)
export class ScreenOutputHandler implements ICommandHandler<ScreenOutput> {
  constructor(
    private readonly tasks: TaskContext,
    private readonly policies: Policies,
    private readonly fingerprints: TaskFingerprints,
    private readonly model: LocalModel,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { taskId, text, audience: audienceName }, caller }: ScreenOutput): Promise<Screening> {
    const { owner, task, origin } = await this.tasks.named(taskId, caller);
    const policy = this.policies.current(SCREENING_POLICY);
    const audience = orThrow(audienceOf(policy.document, audienceName));
    const [given, answer] = await Promise.all([
      this.fingerprints.find(owner, task, text),
      this.model.consult(text, audience.blockCategories?.length ? ['entities', 'meaning'] : ['entities']),
    ]);
    const entities = (answer?.entities ?? []).map((span) => ({ ...span, level: policy.document.levels[span.type] }));
    const found = widest([...applyRules(text, policy), ...given, ...entities]);
    const input = {
      ...this.tasks.ref({ taskId }),
      screeningId: streamId('scr', owner.userKey, randomUUID().replaceAll('-', '')),
      audience: audienceName,
      digest: owner.key.digest(`output ${text}`),
      findings: countFindings(found),
      model: answer?.report,
      policy,
      detector: DETECTOR_VERSION,
    };
    const { verdict, reasons, layers, model } = await this.ledger.transact(
      { stream: owner.stream, decider: screenOutput, input, origin },
      (_, [event]) => event as OutputScreened,
    );
    const findings = found.map((finding) => ({ ...finding, action: actionFor(finding, audience) }));
    const hidden = findings.filter(({ action }) => action !== 'allow');
    return {
      id: input.screeningId,
      verdict,
      text: verdict === 'block' ? null : redact(text, hidden),
      findings,
      reasons: reasons.map((code) => ({ code, message: BLOCK_MESSAGES[code] })),
      layers,
      model,
      policyVersion: policy.version,
    };
  }
}

/** For values that reached the task by another way than a read, such as a retrieved contract. */
export class DeclareGivenValues extends LedgerCommand<{ taskId: string; given: RestrictedValues }, void, Caller> {}

@CommandHandler(DeclareGivenValues)
export class DeclareGivenValuesHandler implements ICommandHandler<DeclareGivenValues> {
  constructor(
    private readonly tasks: TaskContext,
    private readonly fingerprints: TaskFingerprints,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { taskId, given }, caller }: DeclareGivenValues): Promise<void> {
    const { owner, task } = await this.tasks.named(taskId, caller);
    await this.ledger.read(owner.stream, (stream) => orThrow(unendedTask(stream, this.tasks.ref({ taskId }))));
    await this.fingerprints.remember(owner, rootIdOf(task), [given]);
  }
}
