import { Injectable } from '@nestjs/common';
import type {
  AuthenticationResponseJSON,
  AuthenticatorTransportFuture,
  PublicKeyCredentialCreationOptionsJSON,
  PublicKeyCredentialRequestOptionsJSON,
  RegistrationResponseJSON,
} from '@simplewebauthn/server';
import { Users } from '#context/directory';
import { Ledger, userStream } from '#core/ledger';
import { Refusal } from '#core/refusal';
import type { UserCaller } from './caller.js';
import { CHALLENGE_MS, Challenges } from './challenges.js';
import {
  type Assertion,
  checkCanEnrol,
  type Credential,
  type Passkey,
  passkeysOf,
  type PasskeyUse,
} from './domain/factors.js';
import { type Subject, textOf } from './domain/subject.js';
import { Links } from './links.js';

const SIGN_IN: Subject = { action: 'sign_in' };
const CREATE: Subject = { action: 'create_passkey' };
const NO_SESSION = '';
/** ES256 and RS256, one of which every authenticator has. */
const ALGORITHMS = [-7, -257];
const TRANSPORTS: readonly AuthenticatorTransportFuture[] = ['ble', 'hybrid', 'internal', 'nfc', 'smart-card', 'usb'];
/** The log keeps parts of a response, so their length in base64url is limited. Real ones are a few hundred bytes. */
const MAX_PART_LENGTH = 2_000;

/** A `PublicKeyCredential` as JSON, from either ceremony. Nothing in it has been checked. */
export interface PasskeyAnswer {
  readonly id: string;
  readonly response: Readonly<Record<string, unknown>>;
}

interface Signed {
  readonly use: PasskeyUse;
  readonly assertion: Assertion;
}

const webAuthn = (): Promise<typeof import('@simplewebauthn/server')> => import('@simplewebauthn/server');

/** The WebAuthn ceremonies. Each demands user verification, so that a passkey is two factors by itself. */
@Injectable()
export class Passkeys {
  constructor(
    private readonly users: Users,
    private readonly challenges: Challenges,
    private readonly ledger: Ledger,
    private readonly links: Links,
  ) {}

  async creationOptions({ principal }: UserCaller): Promise<PublicKeyCredentialCreationOptionsJSON> {
    const { userId, userKey } = await this.users.byKey(principal.userKey);
    await this.ledger.read(userStream(userKey), (stream) => checkCanEnrol(stream, principal.openedAt));
    return (await webAuthn()).generateRegistrationOptions({
      rpName: 'Countersign',
      rpID: this.links.pagesOrigin.hostname,
      userName: userId,
      userID: new Uint8Array(Buffer.from(userKey, 'hex')),
      challenge: await this.challenges.issue(CREATE, principal.id),
      timeout: CHALLENGE_MS,
      excludeCredentials: (await this.enrolled(userKey)).map(descriptorOf),
      authenticatorSelection: { residentKey: 'preferred', userVerification: 'required' },
      supportedAlgorithmIDs: ALGORITHMS,
    });
  }

  async register(answer: PasskeyAnswer | undefined, { principal }: UserCaller): Promise<Credential> {
    const [{ verifyRegistrationResponse }, { decodeAttestationObject }] = await Promise.all([
      webAuthn(),
      import('@simplewebauthn/server/helpers'),
    ]);
    return refusingFaults(async () => {
      const response = answer as unknown as RegistrationResponseJSON;
      const attestation = decodeAttestationObject(bytesOf(response.response.attestationObject));
      // We ask for no attestation. Checking a certificate would fetch a revocation list from a URL its sender chose.
      if (!['none', 'packed'].includes(attestation.get('fmt')) || attestation.get('attStmt').get('x5c'))
        throw new Error('Attestation certificates are not accepted');
      const { registrationInfo } = await verifyRegistrationResponse({
        response,
        expectedChallenge: async (encoded) =>
          Boolean(await this.challenges.open(decoded(encoded), CREATE, principal.id)),
        ...this.relyingParty,
        supportedAlgorithmIDs: ALGORITHMS,
      });
      if (!registrationInfo) throw new Error('The signature is wrong');
      const { id, publicKey, counter, transports } = registrationInfo.credential;
      return {
        credentialId: withinLimit(id),
        publicKey: withinLimit(Buffer.from(publicKey).toString('base64url')),
        counter,
        transports: transports && TRANSPORTS.filter((transport) => transports.includes(transport)),
      };
    });
  }

  async challenge(subject: Subject, { principal }: UserCaller): Promise<PublicKeyCredentialRequestOptionsJSON> {
    const passkeys = await this.enrolled(principal.userKey);
    if (passkeys.length === 0)
      throw new Refusal('forbidden', 'factor_not_enrolled', 'The user has no passkey enrolled.');
    return this.requestOptions(subject, principal.id, passkeys);
  }

  /** A sign-in challenge lists no credentials, so it does not reveal who has a passkey. */
  signInChallenge(): Promise<PublicKeyCredentialRequestOptionsJSON> {
    return this.requestOptions(SIGN_IN, NO_SESSION, []);
  }

  /** Whose passkey answered a sign-in challenge. The caller still has to record its use. */
  async identify(answer: PasskeyAnswer): Promise<Signed & { readonly userKey: string }> {
    const { userHandle } = answer.response;
    if (typeof userHandle !== 'string' || !/^[\w-]{16}$/.test(userHandle)) throw unknownPasskey();
    const userKey = Buffer.from(userHandle, 'base64url').toString('hex');
    const signed = await this.check(answer, userKey, SIGN_IN, NO_SESSION);
    // An erased user's public keys are still in the log.
    await this.users.byKey(userKey);
    return { userKey, ...signed };
  }

  /** Checks a passkey's signature. The caller still has to record its use, so that it counts only once. */
  async check(
    answer: PasskeyAnswer | undefined,
    userKey: string,
    subject: Subject,
    sessionId: string,
  ): Promise<Signed> {
    const passkey = (await this.enrolled(userKey)).find(({ credentialId }) => credentialId === answer?.id);
    if (!passkey) throw unknownPasskey();
    const { verifyAuthenticationResponse } = await webAuthn();
    return refusingFaults(async () => {
      const response = answer as unknown as AuthenticationResponseJSON;
      const assertion = {
        subject: textOf(subject),
        clientDataJSON: withinLimit(response.response.clientDataJSON),
        authenticatorData: withinLimit(response.response.authenticatorData),
        signature: withinLimit(response.response.signature),
      };
      const { challenge: encoded } = JSON.parse(decoded(assertion.clientDataJSON)) as { challenge: string };
      const challenge = await this.challenges.open(decoded(encoded), subject, sessionId);
      const { verified, authenticationInfo } = await verifyAuthenticationResponse({
        response,
        expectedChallenge: encoded,
        ...this.relyingParty,
        credential: { id: passkey.credentialId, publicKey: bytesOf(passkey.publicKey), counter: passkey.counter },
      });
      if (!verified) throw new Error('The signature is wrong');
      return { assertion, use: { factorId: passkey.factorId, challenge, counter: authenticationInfo.newCounter } };
    });
  }

  private async requestOptions(
    subject: Subject,
    sessionId: string,
    passkeys: readonly Passkey[],
  ): Promise<PublicKeyCredentialRequestOptionsJSON> {
    return (await webAuthn()).generateAuthenticationOptions({
      rpID: this.links.pagesOrigin.hostname,
      challenge: await this.challenges.issue(subject, sessionId),
      timeout: CHALLENGE_MS,
      userVerification: 'required',
      allowCredentials: passkeys.map(descriptorOf),
    });
  }

  private enrolled(userKey: string): Promise<Passkey[]> {
    return this.ledger.read(userStream(userKey), passkeysOf, { urgent: true });
  }

  private get relyingParty(): { expectedOrigin: string; expectedRPID: string } {
    const { origin, hostname } = this.links.pagesOrigin;
    return { expectedOrigin: origin, expectedRPID: hostname };
  }
}

function descriptorOf({ credentialId, transports }: Passkey): {
  id: string;
  transports?: AuthenticatorTransportFuture[];
} {
  return { id: credentialId, transports: transports as AuthenticatorTransportFuture[] | undefined };
}

function bytesOf(base64url: string): Uint8Array<ArrayBuffer> {
  if (typeof base64url !== 'string') throw new Error('A part of the response is missing, or is not text');
  return new Uint8Array(Buffer.from(base64url, 'base64url'));
}

function decoded(base64url: string): string {
  return new TextDecoder().decode(bytesOf(base64url));
}

function withinLimit(part: unknown): string {
  if (typeof part === 'string' && part.length <= MAX_PART_LENGTH) return part;
  throw new Error(`A part of the response is missing, or longer than ${MAX_PART_LENGTH} characters`);
}

function unknownPasskey(): Refusal {
  return new Refusal('forbidden', 'passkey_unknown', 'That passkey is not enrolled here.');
}

/** The library throws a plain error for whatever is wrong with an answer. */
function refusingFaults<Result>(ceremony: () => Promise<Result>): Promise<Result> {
  return ceremony().catch((error: unknown) => {
    if (error instanceof Refusal) throw error;
    const cause = String(error instanceof Error ? error.message : error).slice(0, 200);
    throw new Refusal('forbidden', 'factor_invalid', `The passkey's answer is not valid. ${cause}.`);
  });
}
