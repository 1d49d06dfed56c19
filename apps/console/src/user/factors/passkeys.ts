import type {
  PublicKeyCredentialCreationOptionsJSON,
  PublicKeyCredentialRequestOptionsJSON,
} from '@simplewebauthn/browser';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Schemas } from '#client';
import { api } from '../kit/api.js';
import type { Proof, Subject } from './step.js';

export function useSignInMethods(): UseQueryResult<Schemas['SignInMethods']> {
  return useQuery({ queryKey: ['methods'], queryFn: () => api.getSignInMethods(), staleTime: Infinity });
}

/** Many apps' web views have no WebAuthn, and a passkey belongs to one address of the service. */
export function canUsePasskeys({ passkeyOrigin }: Schemas['SignInMethods']): boolean {
  return 'PublicKeyCredential' in window && location.origin === passkeyOrigin;
}

export async function createPasskey(): Promise<Proof> {
  const optionsJSON = (await api.beginPasskey()).publicKey as unknown as PublicKeyCredentialCreationOptionsJSON;
  const { startRegistration } = await import('@simplewebauthn/browser');
  return { type: 'passkey', credential: { ...(await startRegistration({ optionsJSON })) } };
}

async function answer({ publicKey }: Schemas['PasskeyOptions']): Promise<Proof['credential']> {
  const optionsJSON = publicKey as unknown as PublicKeyCredentialRequestOptionsJSON;
  const { startAuthentication } = await import('@simplewebauthn/browser');
  return { ...(await startAuthentication({ optionsJSON })) };
}

export async function signWithPasskey(subject: Subject): Promise<Proof> {
  return { type: 'passkey', credential: await answer(await api.challengePasskey({ body: subject })) };
}

export async function signInWithPasskey(): Promise<void> {
  await api.signIn({ body: { credential: await answer(await api.challengeSignIn()) } });
}
