import { ConnectorsModule } from '#access/connectors';
import { ScreeningModule } from '#access/screening';
import { DirectoryModule } from '#context/directory';
import { IdentityModule } from '#context/identity';
import { PolicyModule } from '#context/policy';
import { TasksModule } from '#context/tasks';
import { Feature, type SealedField } from '#core/features';
import { AccessPolicies, POLICY_CHANGE_BINDING } from './access-policies.js';
import { AgentRequests } from './agent-requests.js';
import { Checks } from './checks.js';
import { Consents } from './consents.js';
import { decideAccess, readAccessContext } from './domain/access.js';
import { approveRequest, declineRequest, readRequestReason, revokeGrant } from './domain/answers.js';
import { ACCESS_POLICY } from './domain/default-policy.js';
import { expireAccessRecords } from './domain/expiry.js';
import { changeAccessPolicy, moveAccessPolicy, policyChangesSlice, readPolicyContext } from './domain/policy-change.js';
import { consentSlice } from './domain/state.js';
import { contextBinding, Gate } from './gate.js';
import { Accesses } from './read-models/accesses.js';
import { consentProjection } from './read-models/consent-projection.js';
import { Reads } from './reads.js';
import { Suggestions } from './suggestions.js';
import { Presenter } from './views.js';

@Feature({
  imports: [ConnectorsModule, DirectoryModule, IdentityModule, PolicyModule, ScreeningModule, TasksModule],
  slices: [consentSlice, policyChangesSlice],
  deciders: [
    decideAccess,
    readAccessContext,
    approveRequest,
    declineRequest,
    readRequestReason,
    revokeGrant,
    expireAccessRecords,
    changeAccessPolicy,
    moveAccessPolicy,
    readPolicyContext,
  ],
  projections: [consentProjection],
  sealedFields: [
    ...['ConsentRequested', 'DataAccessed', 'AccessDenied'].flatMap((event): SealedField[] => [
      { event, field: 'sealedReason', name: 'reason', binding: ({ accessId }) => accessId },
      {
        event,
        field: 'sealedContext',
        name: 'context',
        binding: ({ accessId = '' }) => contextBinding(accessId),
        isJson: true,
      },
    ]),
    {
      event: 'AccessContextRead',
      field: 'sealedReason',
      name: 'reason',
      binding: ({ accessId = '' }) => `opened ${accessId}`,
      userOnly: true,
    },
    {
      event: 'AccessPolicyChanged',
      field: 'sealedContext',
      name: 'context',
      binding: () => POLICY_CHANGE_BINDING,
      isJson: true,
    },
  ],
  policies: [ACCESS_POLICY],
  providers: [AccessPolicies, Presenter, Gate, Reads, Checks, AgentRequests, Consents, Accesses, Suggestions],
  exports: [AccessPolicies, Accesses, AgentRequests, Checks, Consents, Reads, Suggestions],
})
export class ConsentModule {}
