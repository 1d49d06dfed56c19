import { Deployment, DirectoryModule } from '#context/directory';
import { Feature } from '#core/features';
import { fromSettings, Settings } from '#core/settings';
import { Vault } from '#core/vault';
import { Challenges } from './challenges.js';
import { IssueFirstKeysHandler, IssueKeyHandler, RevokeKeyHandler } from './commands/api-keys.js';
import {
  CancelFactorResetHandler,
  RequestFactorResetHandler,
  WithdrawFactorResetHandler,
} from './commands/factor-resets.js';
import { EnrolFactorHandler, RemoveFactorHandler } from './commands/factors.js';
import {
  CloseSessionsHandler,
  OpenSessionHandler,
  SignInWithPasskeyHandler,
  UseSessionLinkHandler,
} from './commands/sessions.js';
import { SignInStaffHandler, SignOutStaffHandler } from './commands/staff-sessions.js';
import { Factors } from './commands/verify-factor.js';
import { identityErasure } from './domain/erasure.js';
import { cancelReset, requestReset, withdrawReset } from './domain/factor-resets.js';
import { acceptFactor, attemptFactor, enrolFactor, factorsSlice, removeFactor } from './domain/factors.js';
import { issueKeys, keysSlice, revokeKey } from './domain/keys.js';
import { signInWithPasskey, usePasskey } from './domain/passkeys.js';
import { closeSessions, openSession, sessionsSlice, useSessionLink } from './domain/sessions.js';
import { signInStaff, signOutStaff, staffSessionsSlice } from './domain/staff-sessions.js';
import { Links } from './links.js';
import { OpenId } from './open-id.js';
import { Passkeys } from './passkeys.js';
import { ApiKeys } from './queries/api-keys.js';
import { EnrolledFactors } from './queries/factors.js';
import { Sessions } from './queries/sessions.js';
import { StaffSessions } from './queries/staff-sessions.js';
import { signInEnvironment, SignInOptions } from './sign-in-options.js';
import { Signer } from './signer.js';
import { TotpSetups } from './totp-setups.js';

@Feature({
  imports: [DirectoryModule],
  slices: [keysSlice, sessionsSlice, staffSessionsSlice, factorsSlice],
  deciders: [
    cancelReset,
    requestReset,
    withdrawReset,
    acceptFactor,
    attemptFactor,
    enrolFactor,
    removeFactor,
    issueKeys,
    revokeKey,
    signInWithPasskey,
    usePasskey,
    closeSessions,
    openSession,
    useSessionLink,
    signInStaff,
    signOutStaff,
  ],
  erasure: [identityErasure],
  handlers: [
    IssueKeyHandler,
    IssueFirstKeysHandler,
    RevokeKeyHandler,
    OpenSessionHandler,
    UseSessionLinkHandler,
    SignInWithPasskeyHandler,
    CloseSessionsHandler,
    SignInStaffHandler,
    SignOutStaffHandler,
    EnrolFactorHandler,
    RemoveFactorHandler,
    RequestFactorResetHandler,
    WithdrawFactorResetHandler,
    CancelFactorResetHandler,
  ],
  providers: [
    // The signing key is sealed under the deployment's, so that must exist first.
    { provide: Signer, inject: [Vault, Deployment], useFactory: (vault: Vault) => Signer.open(vault) },
    {
      provide: Links,
      inject: [Settings],
      useFactory: ({ values }: Settings) =>
        new Links(values.PUBLIC_URL ?? `http://localhost:${values.PORT}`, values.PAGES_URL),
    },
    fromSettings(SignInOptions, signInEnvironment),
    ApiKeys,
    Sessions,
    StaffSessions,
    OpenId,
    Challenges,
    Passkeys,
    Factors,
    EnrolledFactors,
    TotpSetups,
  ],
  exports: [
    ApiKeys,
    EnrolledFactors,
    Factors,
    Links,
    OpenId,
    Passkeys,
    Sessions,
    SignInOptions,
    Signer,
    StaffSessions,
    TotpSetups,
  ],
})
export class IdentityModule {}
