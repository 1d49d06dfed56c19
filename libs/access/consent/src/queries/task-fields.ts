import { Injectable } from '@nestjs/common';
import type { AgentCaller, Caller } from '#context/identity';
import { Ledger } from '#core/ledger';
import { orThrow } from '#core/refusal';
import { type Layer, LocalModel } from '#access/screening';
import { TaskContext, turnsOf } from '#context/tasks';
import { rawWant } from '../domain/events.js';
import { MAX_FIELDS_PER_ACCESS } from '../domain/fields.js';
import { ROOT } from '../domain/policy.js';
import { TaskPermissions } from '../domain/task-permissions.js';
import { AccessPolicies } from './access-policies.js';
import { actingTask } from './acting-task.js';

const MAX_CANDIDATES = 256;

export const LESSER_FORMS = ['question', 'aggregate', 'generalise'] as const;

export interface ReachableField {
  readonly field: string;
  readonly title?: string;
  readonly needsConsent: boolean;
  readonly lesserForms: readonly (typeof LESSER_FORMS)[number][];
}

export interface Suggestion {
  readonly fields: readonly string[];
  /** Empty when no model is configured. */
  readonly layers: readonly Layer[];
}

/** Tells an agent which fields its task may ask for. */
@Injectable()
export class TaskFields {
  constructor(
    private readonly tasks: TaskContext,
    private readonly policies: AccessPolicies,
    private readonly model: LocalModel,
    private readonly ledger: Ledger,
  ) {}

  async reachable(caller: AgentCaller): Promise<ReachableField[]> {
    const task = await actingTask(this.tasks, caller);
    const [claim, facts] = [task.claim(), this.policies.facts(task.party)];
    return this.ledger.read(task.owner.stream, (stream) => {
      const permissions = orThrow(TaskPermissions.of(stream, claim, facts));
      return [...permissions.tree.fieldsUnder(ROOT)].flatMap((field): ReachableField[] => {
        const verdict = permissions.verdict(rawWant(field), {});
        // A user who declined the raw values may still be asked for a lesser form.
        if (verdict.outcome === 'refused' && verdict.code !== 'consent_declined') return [];
        const { title, measure, generalise } = permissions.tree.node(field)?.spec ?? {};
        const offered = { question: measure, aggregate: measure, generalise };
        const lesserForms = LESSER_FORMS.filter((form) => offered[form] !== undefined);
        return [{ field, title: title?.en, needsConsent: verdict.outcome !== 'permitted', lesserForms }];
      });
    });
  }

  /**
   * Has the local model guess what the task will need, so that one read can ask for all of it. Without a description,
   * the model is given the user's last words. It chooses only among fields that the task may ask for.
   */
  async suggest(taskId: string, description: string | undefined, caller: Caller): Promise<Suggestion> {
    const task = await actingTask(this.tasks, caller, taskId);
    const [claim, facts] = [task.claim(), this.policies.facts(task.party)];
    const { topics, said } = await this.ledger.read(task.owner.stream, (stream) => {
      const permissions = orThrow(TaskPermissions.of(stream, claim, facts));
      const nodes = facts.policy.document.purposes[permissions.task.purpose]?.fields ?? [];
      const fields = [...new Set(nodes.flatMap((node) => [...permissions.tree.fieldsUnder(node)]))]
        .filter((field) => permissions.verdict(rawWant(field), {}).outcome !== 'refused')
        .slice(0, MAX_CANDIDATES);
      const titlesOf = (field: string): string[] =>
        Object.values(permissions.tree.node(field)?.spec.title ?? { en: field });
      return {
        topics: fields.map((name) => ({ name, descriptions: titlesOf(name) })),
        said: turnsOf(stream, permissions.task).at(-1),
      };
    });
    const request = description ?? (said && task.owner.key.open(said.sealed, said.utteranceId));
    const fields = request ? await this.model.select(request, topics) : undefined;
    return fields ? { fields: fields.slice(0, MAX_FIELDS_PER_ACCESS), layers: ['model'] } : { fields: [], layers: [] };
  }
}
