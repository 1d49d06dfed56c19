export { AccessPolicies, type Hypothesis } from './access-policies.js';
export {
  AgentRequests,
  type AskingResult,
  type ConsentAsked,
  LESSER_FORMS,
  type ReachableField,
} from './agent-requests.js';
export { type Check, type CheckResult, Checks, type Document, type Filtered } from './checks.js';
export { ConsentModule } from './consent.module.js';
export { Consents } from './consents.js';
export {
  type Choice,
  GRANT_STATUSES,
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
export { type AccessPolicy, type NodeSpec, type Operation, OPERATIONS, type Rule } from './domain/policy.js';
export { consentSlice, isSpent } from './domain/state.js';
export { type Asker, type Explanation, Tree } from './domain/tree.js';
export { ACCESS_TRIAL } from './domain/trial.js';
export { type Resource, toAuditEvent, toBundle, toConsent } from './fhir.js';
export { AccessRules, MAX_POLICY_NAMES, Removals } from './policy-schema.js';
export { Accesses, type AccessView } from './read-models/accesses.js';
export {
  ACCESS_OUTCOMES,
  type AccessOutcome,
  consentProjection,
  type ConsentTables,
} from './read-models/consent-projection.js';
export { READ_STATUSES, type ReadRequest, type ReadResult, Reads } from './reads.js';
export { type Suggestion, Suggestions } from './suggestions.js';
export type { Asked, Awaiting, GrantView, RequestView } from './views.js';
