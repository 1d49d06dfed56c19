import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  hash,
  type KeyObject,
  randomBytes,
  sign,
} from 'node:crypto';
import { isoCBOR } from '@simplewebauthn/server/helpers';

const PRESENT = 0x01;
const VERIFIED = 0x04;
const WITH_CREDENTIAL = 0x40;

export interface Options {
  publicKey: { challenge: string; user?: { id: string } };
}

export interface SavedPasskey {
  id: string;
  privateKey: string;
  userHandle?: string;
}

type Cbor = Parameters<typeof isoCBOR.encode>[0];

const text = (bytes: Uint8Array | string) => Buffer.from(bytes).toString('base64url');
const sha256 = (data: string) => hash('sha256', data, 'buffer');

/** A device with one ES256 passkey, and the browser in front of it. */
export class Authenticator {
  readonly keys: { privateKey: KeyObject; publicKey: KeyObject };
  private readonly id: Buffer;
  private userHandle: string | undefined;
  /** Synced passkeys leave it at zero, so it is no help against a replay. */
  counter = 0;

  constructor(
    private readonly origin: string,
    saved?: SavedPasskey,
  ) {
    this.keys = saved
      ? { privateKey: createPrivateKey(saved.privateKey), publicKey: createPublicKey(saved.privateKey) }
      : generateKeyPairSync('ec', { namedCurve: 'P-256' });
    this.id = saved ? Buffer.from(saved.id, 'base64url') : randomBytes(16);
    this.userHandle = saved?.userHandle;
  }

  save(): SavedPasskey {
    const privateKey = this.keys.privateKey.export({ format: 'pem', type: 'pkcs8' }).toString();
    return { id: text(this.id), privateKey, userHandle: this.userHandle };
  }

  create({ publicKey }: Options, { fmt = 'none', attStmt = new Map<string, Cbor>() } = {}) {
    this.userHandle = publicKey.user?.id;
    const { x = '', y = '' } = this.keys.publicKey.export({ format: 'jwk' });
    const [xBytes, yBytes] = [x, y].map((part) => new Uint8Array(Buffer.from(part, 'base64url')));
    // prettier-ignore
    const coseKey = isoCBOR.encode(new Map<number, Cbor>([[1, 2], [3, -7], [-1, 1], [-2, xBytes], [-3, yBytes]]));
    const credential = [Buffer.alloc(16), Buffer.from([0, this.id.length]), this.id, coseKey];
    const authData = new Uint8Array(Buffer.concat([this.data(PRESENT | VERIFIED | WITH_CREDENTIAL), ...credential]));
    return this.proof({
      clientDataJSON: text(
        JSON.stringify({ type: 'webauthn.create', challenge: publicKey.challenge, origin: this.origin }),
      ),
      attestationObject: text(isoCBOR.encode(new Map<string, Cbor>(Object.entries({ fmt, attStmt, authData })))),
    });
  }

  get({ publicKey: { challenge } }: Options, { origin = this.origin, isVerified = true } = {}) {
    const clientData = JSON.stringify({ type: 'webauthn.get', challenge, origin });
    const data = this.data(PRESENT | (isVerified ? VERIFIED : 0));
    return this.proof({
      clientDataJSON: text(clientData),
      authenticatorData: text(data),
      signature: text(sign('sha256', Buffer.concat([data, sha256(clientData)]), this.keys.privateKey)),
      userHandle: this.userHandle,
    });
  }

  private data(flags: number) {
    return Buffer.concat([sha256(new URL(this.origin).hostname), Buffer.from([flags, 0, 0, 0, this.counter])]);
  }

  private proof(response: Record<string, unknown>) {
    return { type: 'passkey', credential: { id: text(this.id), rawId: text(this.id), type: 'public-key', response } };
  }
}
