import { ConnectorsModule } from '#access/connectors';
import { ScreeningModule } from '#access/screening';
import { DirectoryModule } from '#context/directory';
import { IdentityModule } from '#context/identity';
import { PolicyModule } from '#context/policy';
import { TasksModule } from '#context/tasks';
import { Feature, type SealedField } from '#core/features';
import { ExpireAccessRecordsHandler, ReadAccessContextHandler } from './commands/access-records.js';
import { AccessAuthorizer } from './commands/authorizer.js';
import { CheckAccessHandler, FilterDocumentsHandler } from './commands/checks.js';
import {
  ApproveConsentHandler,
  DeclineConsentHandler,
  ReadConsentReasonHandler,
  RequestConsentHandler,
  RevokeGrantHandler,
} from './commands/consents.js';
import { ChangeAccessPolicyHandler, MoveAccessPolicyHandler, ReadPolicyContextHandler } from './commands/policy.js';
import { ReadDataHandler } from './commands/reads.js';
import { contextBinding, decideAccess, readAccessContext } from './domain/access.js';
import { approveRequest, declineRequest, readRequestReason, revokeGrant } from './domain/answers.js';
import { ACCESS_POLICY } from './domain/default-policy.js';
import { expireAccessRecords } from './domain/expiry.js';
import {
  changeAccessPolicy,
  moveAccessPolicy,
  POLICY_CHANGE_BINDING,
  policyChangesSlice,
  readPolicyContext,
} from './domain/policy-change.js';
import { consentSlice } from './domain/state.js';
import { AccessPolicies } from './queries/access-policies.js';
import { Accesses } from './queries/accesses.js';
import { ConsentViews } from './queries/consent-views.js';
import { Consents } from './queries/consents.js';
import { TaskFields } from './queries/task-fields.js';
import { consentProjection } from './read-models/consent-projection.js';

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
  handlers: [
    ReadDataHandler,
    CheckAccessHandler,
    FilterDocumentsHandler,
    RequestConsentHandler,
    ApproveConsentHandler,
    DeclineConsentHandler,
    RevokeGrantHandler,
    ReadConsentReasonHandler,
    ReadAccessContextHandler,
    ExpireAccessRecordsHandler,
    ChangeAccessPolicyHandler,
    MoveAccessPolicyHandler,
    ReadPolicyContextHandler,
  ],
  providers: [AccessAuthorizer, AccessPolicies, Accesses, Consents, ConsentViews, TaskFields],
  exports: [AccessPolicies, Accesses, Consents, TaskFields],
})
export class ConsentModule {}
