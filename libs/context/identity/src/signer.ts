import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import {
  calculateJwkThumbprint,
  compactVerify,
  decodeJwt,
  errors,
  exportJWK,
  type JWK,
  type JWTPayload,
  SignJWT,
} from 'jose';
import { DEPLOYMENT_SUBJECT } from '#context/directory';
import type { Vault } from '#core/vault';

const SECRET_NAME = 'token signing key';
const ALGORITHM = 'EdDSA';

/** Signs the tokens that others can check for themselves, against `publicKeys`. */
export class Signer {
  private constructor(
    private readonly privateKey: KeyObject,
    private readonly publicKey: KeyObject,
    private readonly jwk: JWK,
  ) {}

  static async open(vault: Vault): Promise<Signer> {
    const candidate = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
    await vault.addSecret(DEPLOYMENT_SUBJECT, SECRET_NAME, candidate);
    const privateKey = createPrivateKey((await vault.secret(DEPLOYMENT_SUBJECT, SECRET_NAME)) ?? '');
    const publicKey = createPublicKey(privateKey);
    const jwk = await exportJWK(publicKey);
    return new Signer(privateKey, publicKey, {
      ...jwk,
      kid: await calculateJwkThumbprint(jwk),
      alg: ALGORITHM,
      use: 'sig',
    });
  }

  get publicKeys(): { keys: JWK[] } {
    return { keys: [this.jwk] };
  }

  /** `type` goes into the header, so that a token made for one purpose is never accepted for another. */
  sign(type: string, claims: JWTPayload): Promise<string> {
    return new SignJWT(claims)
      .setProtectedHeader({ alg: ALGORITHM, kid: this.jwk.kid, typ: type })
      .sign(this.privateKey);
  }

  /** The claims, if we signed them as this type. Whether they still hold, expiry included, is for the log to say. */
  async verify(type: string, token: string): Promise<JWTPayload | undefined> {
    try {
      const { protectedHeader } = await compactVerify(token, this.publicKey, { algorithms: [ALGORITHM] });
      return protectedHeader.typ === type ? decodeJwt<object>(token) : undefined;
    } catch (error) {
      if (error instanceof errors.JOSEError) return undefined;
      throw error;
    }
  }
}
