export * from './access-policies.js';
export * from './agent-requests.js';
export * from './checks.js';
export * from './consents.js';
export * from './domain/access.js';
export * from './domain/answers.js';
export * from './domain/default-policy.js';
export * from './domain/events.js';
export * from './domain/expiry.js';
export * from './domain/fields.js';
export * from './domain/forms.js';
export * from './domain/policy.js';
export * from './domain/policy-change.js';
export * from './domain/state.js';
export * from './domain/tree.js';
export * from './domain/trial.js';
export { contextBinding } from './gate.js';
export * from './fhir.js';
export * from './read-models/accesses.js';
export * from './read-models/consent-projection.js';
export * from './reads.js';
export * from './suggestions.js';
export type { Disclosed, RawRecord } from './domain/minimise.js';
export type { Asked, Awaiting, GrantView, RequestView, Withheld } from './views.js';

import type { Type } from '@nestjs/common';
import type { Slice } from '#ledger';
import { AccessPolicies } from './access-policies.js';
import { AgentRequests } from './agent-requests.js';
import { Checks } from './checks.js';
import { Consents } from './consents.js';
import { policyChangesSlice } from './domain/policy-change.js';
import { consentSlice } from './domain/state.js';
import { Gate } from './gate.js';
import { Accesses } from './read-models/accesses.js';
import { Reads } from './reads.js';
import { Suggestions } from './suggestions.js';
import { Presenter } from './views.js';

export const consentSlices: Slice[] = [consentSlice, policyChangesSlice];

export const consentServices: Type[] = [
  AccessPolicies,
  Presenter,
  Gate,
  Reads,
  Checks,
  AgentRequests,
  Consents,
  Accesses,
  Suggestions,
];
