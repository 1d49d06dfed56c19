import type { ModelLocation } from '#context/directory';
import type { Factor, IdKind } from '#context/identity';
import { type DateRange, type Form, RAW } from './forms.js';
import type { Operation } from './policy.js';
import type { RuleRef, TreeRefusal } from './tree.js';

export const REQUEST_ID: IdKind = { prefix: 'req', subject: 'consent_request' };
export const GRANT_ID: IdKind = { prefix: 'grt', subject: 'grant' };
export const ACCESS_ID: IdKind = { prefix: 'acc', subject: 'access' };

/** A request leads to at most one grant, so each id gives the other. */
export const grantIdOf = (requestId: string): string => GRANT_ID.prefix + requestId.slice(REQUEST_ID.prefix.length);
export const requestIdOf = (grantId: string): string => REQUEST_ID.prefix + grantId.slice(GRANT_ID.prefix.length);

export const APPROVERS = ['user', 'reviewer'] as const;
export type Approver = (typeof APPROVERS)[number];

/** `read` is served by a connector; after `check` and `filter`, the caller releases data of its own. */
export const CHANNELS = ['read', 'check', 'filter'] as const;
export type Channel = (typeof CHANNELS)[number];

/** Where data goes. A cloud model without a vendor is shown to the user as unnamed. */
export interface Recipient {
  readonly agentId: string;
  readonly model: ModelLocation;
  readonly vendor?: string;
}

export interface Want {
  readonly field: string;
  readonly operation: Operation;
  readonly form: Form;
}

export const rawWant = (field: string, operation: Operation = 'read'): Want => ({ field, operation, form: RAW });

/** A requested field, with what the permission tree demands of a consent to it. */
export interface Terms extends Want {
  readonly level: number;
  readonly strong: boolean;
  readonly once: boolean;
  readonly maxUseSeconds?: number;
}

export interface Requester {
  readonly taskId: string;
  readonly purpose: string;
  readonly recipient: Recipient;
}

export interface ConsentRequest extends Requester {
  readonly requestId: string;
  /** The tasks above `taskId`. The request ends when any of them does. */
  readonly ancestors: readonly string[];
  readonly approver: Approver;
  readonly items: readonly Terms[];
  readonly range: DateRange;
  readonly expiresAt: number;
}

export interface Grant extends ConsentRequest {
  readonly grantId: string;
  /** The request's range. `range` is what the approver left of it. */
  readonly asked: DateRange;
  readonly uses?: number;
  /** A standing grant also serves the agent's other tasks of the same purpose, until it expires. */
  readonly standing: boolean;
  readonly factor?: Factor;
}

export type RefusalCode =
  | TreeRefusal
  | 'agent_disabled'
  | 'user_frozen'
  | 'not_a_field'
  | 'outside_task'
  | 'no_data_subject'
  | 'form_not_offered'
  | 'too_many_questions'
  | 'consent_declined'
  | 'consent_required'
  | 'too_many_requests'
  | 'other_subject'
  | 'subject_unknown'
  | 'unlabelled'
  | 'dates_limited';

export interface Released extends Want {
  readonly level: number;
  /** Absent when the policy alone approved. */
  readonly grantId?: string;
  readonly range: DateRange;
  /** Opaque ids. */
  readonly records: readonly string[];
  /** The question counts against the field's allowance. */
  readonly metered?: boolean;
}

export interface Denied extends Want {
  readonly code: RefusalCode;
  readonly rule?: RuleRef;
  readonly records?: readonly string[];
}

export interface Access extends Requester {
  readonly accessId: string;
  readonly via: Channel;
  /** The agent's own words, bound to `accessId`. */
  readonly sealedReason?: string;
  /** The whole request and decision, for a denial or a sensitive access. It holds no value that was read. */
  readonly sealedContext?: string;
}

export type ConsentRequested = ConsentRequest & {
  readonly type: 'ConsentRequested';
  readonly accessId: string;
  readonly sealedReason?: string;
};
export type ConsentGranted = Grant & { readonly type: 'ConsentGranted' };
export type DataAccessed = Access & { readonly type: 'DataAccessed'; readonly items: readonly Released[] };
export type AccessDenied = Access & { readonly type: 'AccessDenied'; readonly items: readonly Denied[] };

export type ConsentEvent =
  | ConsentRequested
  | ConsentGranted
  | DataAccessed
  | AccessDenied
  | { readonly type: 'ConsentDeclined' | 'ConsentReasonRead'; readonly requestId: string }
  | { readonly type: 'GrantRevoked'; readonly requestId: string; readonly grantId: string }
  | { readonly type: 'AccessRecordsExpired'; readonly before: number }
  | { readonly type: 'AccessContextRead'; readonly accessId: string; readonly sealedReason: string }
  | {
      readonly type: 'OverrideUsed';
      readonly accessId: string;
      readonly field: string;
      readonly rule: RuleRef;
      readonly beats: RuleRef;
    };
