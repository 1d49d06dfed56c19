import type { RefusalCode, Want } from './events.js';
import { MAX_QUESTIONS_PER_FIELD } from './task-permissions.js';

/** Explains each refusal to the agent and to its developer. */
export const REFUSAL_MESSAGES: Record<RefusalCode, string> = {
  unknown_node: 'The permission tree has no such node.',
  unknown_purpose: "The task's purpose is not one that the access policy lists.",
  role_not_for_purpose: "The agent has no role that may serve the task's purpose.",
  outside_purpose: "The task's purpose can never need this.",
  denied_by_rule: 'A rule denies it.',
  no_rule_allows: 'No rule allows it.',
  agent_disabled: 'The agent has been switched off.',
  user_frozen: 'The user has frozen their agents.',
  not_a_field: 'It has nodes below it, whose rules may differ. Name those instead.',
  outside_task: "It is not among the task's fields.",
  no_data_subject: "It is personal data, and this is the organisation's task.",
  form_not_offered: 'It cannot be given in that form.',
  too_many_questions: `It has answered ${MAX_QUESTIONS_PER_FIELD} different questions in the last 24 hours.`,
  consent_declined: 'Consent was refused for this task.',
  consent_required: 'It needs consent.',
  too_many_requests: 'Too many requests for consent are already waiting.',
  other_subject: "It is about someone other than the task's user.",
  subject_unknown: 'It is labelled as personal data, but names no subject.',
  unlabelled: 'It has no label.',
  dates_limited: 'The consent covers only some dates, and a document has none.',
};

export interface Withheld {
  readonly field: string;
  readonly code: RefusalCode;
  readonly message: string;
}

/** An item without a code was not denied, but waits for consent. */
export function withheldOf({ field, code = 'consent_required' }: Want & { readonly code?: RefusalCode }): Withheld {
  return { field, code, message: REFUSAL_MESSAGES[code] };
}
