import { Injectable } from '@nestjs/common';
import type { AgentCaller } from '#context/identity';
import { Ledger } from '#core/ledger';
import { orThrow } from '#core/refusal';
import { AccessPolicies } from './access-policies.js';
import { lastDays } from './dates.js';
import type { Want } from './domain/events.js';
import { fieldsOf } from './domain/fields.js';
import { RAW } from './domain/forms.js';
import { Judge } from './domain/judge.js';
import { type Operation, ROOT } from './domain/policy.js';
import { Gate, partyOf } from './gate.js';
import type { READ_STATUSES } from './reads.js';
import { REFUSAL_MESSAGES } from './refusal-messages.js';
import { type Awaiting, awaitingOf, type Withheld } from './views.js';

export const LESSER_FORMS = ['question', 'aggregate', 'generalise'] as const;

export interface ReachableField {
  readonly field: string;
  readonly title?: string;
  readonly needsConsent: boolean;
  readonly lesserForms: readonly (typeof LESSER_FORMS)[number][];
}

export interface ConsentAsked {
  readonly fields: readonly string[];
  readonly operation?: Operation;
  readonly reason: string;
  readonly days?: number;
}

export interface AskingResult extends Awaiting {
  readonly status: (typeof READ_STATUSES)[number];
  readonly allowed: readonly string[];
  readonly withheld: readonly Withheld[];
}

/** What an agent does before it uses anything. Nothing is released here, and no grant is used. */
@Injectable()
export class AgentRequests {
  constructor(
    private readonly gate: Gate,
    private readonly policies: AccessPolicies,
    private readonly ledger: Ledger,
  ) {}

  /** The fields that the task may read, or ask to. */
  async reachable(caller: AgentCaller): Promise<ReachableField[]> {
    const seat = await this.gate.seat(caller);
    const [claim, facts] = [seat.claim(), this.policies.facts(partyOf(seat))];
    return this.ledger.read(seat.owner.stream, (stream) => {
      const judge = orThrow(Judge.of(stream, claim, facts));
      return [...judge.tree.fieldsUnder(ROOT)].flatMap((field): ReachableField[] => {
        const verdict = judge.verdict({ field, operation: 'read', form: RAW }, {});
        // One who declined the raw values may still be asked for less.
        if (verdict.outcome === 'refused' && verdict.code !== 'consent_declined') return [];
        const { title, measure, generalise } = judge.tree.node(field)?.spec ?? {};
        const offered = { question: measure, aggregate: measure, generalise };
        const lesserForms = LESSER_FORMS.filter((form) => offered[form] !== undefined);
        return [{ field, title: title?.en, needsConsent: verdict.outcome !== 'permitted', lesserForms }];
      });
    });
  }

  async ask(request: ConsentAsked, caller: AgentCaller): Promise<AskingResult> {
    const { operation = 'read', reason, days } = request;
    const seat = await this.gate.seat(caller);
    const fields = fieldsOf(request.fields, this.policies.treeFor(partyOf(seat)));
    const wants = fields.map((field): Want => ({ field, operation, form: RAW }));
    const { denied, waiting, requests } = await this.gate.pass(seat, {
      via: 'check',
      asksOnly: true,
      reason,
      sent: request,
      subject: (moment) => ({ wants, range: days === undefined ? {} : lastDays(days, moment) }),
    });
    const unavailable = new Set([...denied, ...waiting].map(({ field }) => field));
    const allowed = fields.filter((field) => !unavailable.has(field));
    return {
      status: waiting.length > 0 ? 'needs_consent' : allowed.length > 0 ? 'ok' : 'rejected',
      allowed,
      withheld: denied.map(({ field, code }) => ({ field, code, message: REFUSAL_MESSAGES[code] })),
      ...awaitingOf(requests),
    };
  }
}
