import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DEPLOYMENT_SUBJECT } from '#context/directory';
import { Refusal } from '#core/refusal';
import { Clock, MINUTE_MS } from '#core/time';
import { Vault } from '#core/vault';
import type { Challenge } from './domain/factors.js';
import { challengeExpired } from './domain/passkeys.js';
import { type Subject, textOf } from './domain/subject.js';

export const CHALLENGE_MS = 5 * MINUTE_MS;

/**
 * A challenge is `<SHA-256 of the subject>.<expiry>.<nonce>.<our MAC>`. Issuing one stores nothing, so any instance can
 * check it and nobody can fill a store with them. The user's stream remembers the ones that were answered.
 */
@Injectable()
export class Challenges {
  constructor(
    private readonly vault: Vault,
    private readonly clock: Clock,
  ) {}

  /** The answer will count only in the session `sessionId`. */
  issue(subject: Subject, sessionId: string): Promise<string> {
    const challenge = { nonce: randomBytes(16).toString('base64url'), expiresAt: this.clock.now() + CHALLENGE_MS };
    return this.textFor(subject, sessionId, challenge);
  }

  async open(text: string, subject: Subject, sessionId: string): Promise<Challenge> {
    const [, expiry, nonce = ''] = text.split('.');
    const challenge = { nonce, expiresAt: Number(expiry) };
    const expected = await this.textFor(subject, sessionId, challenge);
    if (!timingSafeEqual(hash('sha256', text, 'buffer'), hash('sha256', expected, 'buffer'))) {
      const message = 'The passkey signed for something else, or in another session.';
      throw new Refusal('forbidden', 'passkey_challenge_mismatch', message);
    }
    if (challenge.expiresAt <= this.clock.now()) throw challengeExpired();
    return challenge;
  }

  private async textFor(subject: Subject, sessionId: string, { nonce, expiresAt }: Challenge): Promise<string> {
    const body = `${hash('sha256', textOf(subject))}.${expiresAt}.${nonce}`;
    const key = await this.vault.get(DEPLOYMENT_SUBJECT);
    return `${body}.${key.digest(`challenge ${sessionId} ${body}`).slice(0, 32)}`;
  }
}
