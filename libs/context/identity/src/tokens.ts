import { hash, randomBytes } from 'node:crypto';

export function newSecret(): string {
  return randomBytes(32).toString('hex');
}

export function newId(prefix: string): string {
  return `${prefix}_${randomBytes(8).toString('hex')}`;
}

/** A token has 256 random bits, so a fast hash hides it as well as a slow one would. */
export function tokenDigest(token: string): string {
  return hash('sha256', token, 'base64url');
}
