export {
  type AgentCaller,
  anonymous,
  asActor,
  type Caller,
  callerOf,
  type IdKind,
  isAgent,
  ownerOf,
  pageLanguageOf,
  type Principal,
  type Role,
  type StaffMember,
  type TaskAgent,
  type UnsealingCheck,
  type UserCaller,
} from './caller.js';
export { type IssuedKey, IssueFirstKeys, IssueKey, RevokeKey } from './commands/api-keys.js';
export { CancelFactorReset, RequestFactorReset, WithdrawFactorReset } from './commands/factor-resets.js';
export { EnrolFactor, type NewFactor, RemoveFactor } from './commands/factors.js';
export { CloseSessions, OpenSession, SignInWithPasskey, UseSessionLink } from './commands/sessions.js';
export { SignInStaff, SignOutStaff } from './commands/staff-sessions.js';
export { Factors, type Proof } from './commands/verify-factor.js';
export { identityErasure } from './domain/erasure.js';
export {
  enrolFactor,
  enrolledFactors,
  type Factor,
  FACTOR_TYPES,
  type FactorEvent,
  type FactorType,
  lackOfFactor,
  type Passkey,
  type Reset,
} from './domain/factors.js';
export { type ApiKey, KEY_ROLES, type KeyRole } from './domain/keys.js';
export { isStaffRole, STAFF_ROLES, type StaffIdentity, type StaffRole } from './domain/staff-sessions.js';
export { SIGNED_ACTIONS, type SignedAction, type Subject } from './domain/subject.js';
export { IdentityModule } from './identity.module.js';
export { Links } from './links.js';
export { OpenId } from './open-id.js';
export { type PasskeyAnswer, Passkeys } from './passkeys.js';
export { ApiKeys } from './queries/api-keys.js';
export { EnrolledFactors } from './queries/factors.js';
export { Sessions } from './queries/sessions.js';
export { StaffSessions } from './queries/staff-sessions.js';
export { SignInOptions } from './sign-in-options.js';
export { Signer } from './signer.js';
export { newId } from './tokens.js';
export { type TotpSetup, TotpSetups } from './totp-setups.js';
