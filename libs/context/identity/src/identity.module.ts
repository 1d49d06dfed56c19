import { Deployment, DirectoryModule } from '#context/directory';
import { Feature } from '#core/features';
import { fromSettings, Settings } from '#core/settings';
import { Vault } from '#core/vault';
import { ApiKeys } from './api-keys.js';
import { Challenges } from './challenges.js';
import { identityErasure } from './domain/erasure.js';
import { cancelReset, requestReset, withdrawReset } from './domain/factor-resets.js';
import { acceptFactor, attemptFactor, enrolFactor, factorsSlice, removeFactor } from './domain/factors.js';
import { issueKeys, keysSlice, revokeKey } from './domain/keys.js';
import { signInWithPasskey, usePasskey } from './domain/passkeys.js';
import { closeSessions, openSession, sessionsSlice, useSessionLink } from './domain/sessions.js';
import { signInStaff, signOutStaff, staffSessionsSlice } from './domain/staff-sessions.js';
import { FactorResets } from './factor-resets.js';
import { Factors } from './factors.js';
import { Links } from './links.js';
import { OpenId } from './open-id.js';
import { Passkeys } from './passkeys.js';
import { Sessions } from './sessions.js';
import { signInEnvironment, SignInOptions } from './sign-in-options.js';
import { Signer } from './signer.js';
import { StaffSessions } from './staff-sessions.js';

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
    FactorResets,
  ],
  exports: [ApiKeys, FactorResets, Factors, Links, OpenId, Passkeys, Sessions, SignInOptions, Signer, StaffSessions],
})
export class IdentityModule {}
