export { ApiKeys, type IssuedKey } from './api-keys.js';
export {
  type AgentCaller,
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
  type UserCaller,
  type Warrant,
} from './caller.js';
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
export { FactorResets } from './factor-resets.js';
export { Factors, type NewFactor, type Proof, type TotpSetup } from './factors.js';
export { IdentityModule } from './identity.module.js';
export { Links } from './links.js';
export { OpenId } from './open-id.js';
export { type PasskeyAnswer, Passkeys } from './passkeys.js';
export { Sessions } from './sessions.js';
export { SignInOptions } from './sign-in-options.js';
export { Signer } from './signer.js';
export { StaffSessions } from './staff-sessions.js';
export { newId } from './tokens.js';
