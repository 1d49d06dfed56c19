import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import { Secret, TOTP } from 'otpauth';

const derive = promisify<string, string, number, Buffer>(scrypt);
const HASH_BYTES = 32;

export async function hashPin(pin: string): Promise<string> {
  const salt = randomBytes(16).toString('hex');
  return `scrypt ${salt} ${(await derive(pin, salt, HASH_BYTES)).toString('hex')}`;
}

export async function isRightPin(pin: string, stored: string): Promise<boolean> {
  const [, salt = '', expected = ''] = stored.split(' ');
  return timingSafeEqual(await derive(pin, salt, HASH_BYTES), Buffer.from(expected, 'hex'));
}

export function newTotp(label: string): { secret: string; uri: string } {
  const totp = new TOTP({ issuer: 'Countersign', label, secret: new Secret({ size: 20 }) });
  return { secret: totp.secret.base32, uri: totp.toString() };
}

/** The time step that the code belongs to, allowing one step of drift either way. Undefined if it is wrong. */
export function totpStep(code: string, secret: string, timestamp: number): number | undefined {
  const totp = new TOTP({ secret });
  const drift = totp.validate({ token: code, timestamp, window: 1 });
  return drift === null ? undefined : totp.counter({ timestamp }) + drift;
}
