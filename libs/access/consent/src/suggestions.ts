import { Injectable } from '@nestjs/common';
import type { Caller } from '#context/identity';
import { Ledger } from '#core/ledger';
import { orThrow } from '#core/refusal';
import { type Layer, LocalModel } from '#access/screening';
import { turnsOf } from '#context/tasks';
import { AccessPolicies } from './access-policies.js';
import { RAW } from './domain/forms.js';
import { Judge } from './domain/judge.js';
import { Gate, partyOf } from './gate.js';
import { MAX_FIELDS_PER_ACCESS } from './domain/fields.js';

const MAX_CANDIDATES = 256;

export interface Suggestion {
  readonly fields: readonly string[];
  /** Empty when no model is configured. */
  readonly layers: readonly Layer[];
}

/** Guesses what a task will need, so that one read can ask for all of it. It grants nothing and appends nothing. */
@Injectable()
export class Suggestions {
  constructor(
    private readonly gate: Gate,
    private readonly policies: AccessPolicies,
    private readonly model: LocalModel,
    private readonly ledger: Ledger,
  ) {}

  /** Without a description, it goes by the user's last words. The model sees only fields that the task may ask for. */
  async fieldsFor(taskId: string, description: string | undefined, caller: Caller): Promise<Suggestion> {
    const seat = await this.gate.seat(caller, taskId);
    const [claim, facts] = [seat.claim(), this.policies.facts(partyOf(seat))];
    const { topics, said } = await this.ledger.read(seat.owner.stream, (stream) => {
      const judge = orThrow(Judge.of(stream, claim, facts));
      const nodes = facts.policy.document.purposes[judge.task.purpose]?.fields ?? [];
      const fields = [...new Set(nodes.flatMap((node) => [...judge.tree.fieldsUnder(node)]))]
        .filter((field) => judge.verdict({ field, operation: 'read', form: RAW }, {}).outcome !== 'refused')
        .slice(0, MAX_CANDIDATES);
      const titlesOf = (field: string): string[] => Object.values(judge.tree.node(field)?.spec.title ?? { en: field });
      return {
        topics: fields.map((name) => ({ name, descriptions: titlesOf(name) })),
        said: turnsOf(stream, judge.task).at(-1),
      };
    });
    const request = description ?? (said && seat.owner.key.open(said.sealed, said.utteranceId));
    const fields = request ? await this.model.select(request, topics) : undefined;
    return fields ? { fields: fields.slice(0, MAX_FIELDS_PER_ACCESS), layers: ['model'] } : { fields: [], layers: [] };
  }
}
