export { ExpireAccessRecords, ReadAccessContext } from './commands/access-records.js';
export {
  type Check,
  CheckAccess,
  type CheckResult,
  type CheckResults,
  type DocumentToFilter,
  FilterDocuments,
  type FilterResult,
} from './commands/checks.js';
export {
  ApproveConsent,
  type ConsentRequestResult,
  type ConsentToRequest,
  DeclineConsent,
  ReadConsentReason,
  RequestConsent,
  RevokeGrant,
} from './commands/consents.js';
export { ChangeAccessPolicy, MoveAccessPolicy, ReadPolicyContext } from './commands/policy.js';
export { READ_STATUSES, ReadData, type ReadRequest, type ReadResult } from './commands/reads.js';
export { ConsentModule } from './consent.module.js';
export {
  GRANT_STATUSES,
  type GrantChoice,
  type GrantStatus,
  MAX_STANDING_DAYS,
  REQUEST_STATUSES,
  type RequestStatus,
} from './domain/answers.js';
export { ACCESS_POLICY } from './domain/default-policy.js';
export {
  type Approver,
  APPROVERS,
  CHANNELS,
  type ConsentEvent,
  type ConsentRequest,
  GRANT_ID,
  REQUEST_ID,
  requestIdOf,
} from './domain/events.js';
export { expireAccessRecords } from './domain/expiry.js';
export { MAX_FIELDS_PER_ACCESS } from './domain/fields.js';
export { COMPARISONS, FORM_KINDS, type Question, type Statistic, STATISTICS } from './domain/forms.js';
export type { RawRecord } from './domain/minimise.js';
export { POLICY_CHANGE_BINDING } from './domain/policy-change.js';
export { ACCESS_POLICY_TESTER } from './domain/policy-tester.js';
export { type AccessPolicy, type NodeSpec, type Operation, OPERATIONS, type Rule } from './domain/policy.js';
export { REFUSAL_MESSAGES } from './domain/refusal-messages.js';
export { consentSlice, isSpent } from './domain/state.js';
export { type Asker, type Explanation, PermissionTree } from './domain/tree.js';
export { AccessRules, MAX_POLICY_NAMES, Removals } from './policy-schema.js';
export { AccessPolicies, type ExplainQuery } from './queries/access-policies.js';
export { Accesses, type AccessView } from './queries/accesses.js';
export type { GrantView, PendingConsent, PendingRequest, RequestView } from './queries/consent-views.js';
export { Consents } from './queries/consents.js';
export { type Resource, toAuditEvent, toBundle, toConsent } from './queries/fhir.js';
export { LESSER_FORMS, type ReachableField, type Suggestion, TaskFields } from './queries/task-fields.js';
export {
  ACCESS_OUTCOMES,
  type AccessOutcome,
  consentProjection,
  type ConsentTables,
} from './read-models/consent-projection.js';
