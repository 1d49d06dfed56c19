import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { Timeline, type Timer } from './timeline.js';

// Importing this takes over the process's timers, time and randomness for good, so it comes before the product.

type Callback = (...values: unknown[]) => unknown;

let timeline = new Timeline(0, 0);

export function enter(next: Timeline): void {
  timeline = next;
}

function later(callback: Callback, ms = 0, ...values: unknown[]): Timer {
  return timeline.after(ms, () => void callback(...values));
}

function cancel(timer: Timer | undefined): void {
  if (timer) timer.cancelled = true;
}

Object.assign(globalThis, {
  setTimeout: later,
  clearTimeout: cancel,
  setImmediate: (callback: Callback, ...values: unknown[]) => later(callback, 0, ...values),
  clearImmediate: cancel,
});
Date.now = () => timeline.now;
Math.random = () => timeline.jitter.fraction();

const uuid = (hex: string): string => hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-8$4-');

Object.assign(crypto, {
  randomBytes: (length: number) => timeline.entropy.bytes(length),
  randomUUID: () => uuid(timeline.entropy.bytes(16).toString('hex')),
  // The vault's pool of nonces outlives a run. Only a constant makes a seed's log the same whatever ran before it.
  randomFillSync: (buffer: Buffer) => buffer.fill(0),
  // At its real cost, checking PINs would take longer than all the rest.
  scrypt: (secret: string, salt: string, length: number, done: Callback) =>
    later(done, 5, null, crypto.scryptSync(secret, salt, length, { N: 2 })),
});
syncBuiltinESMExports();

const subtle = crypto.subtle as unknown as Record<string, (...values: unknown[]) => Promise<unknown>>;
for (const name of ['digest', 'exportKey', 'importKey', 'sign', 'verify']) {
  const real = subtle[name]!.bind(subtle);
  subtle[name] = (...values) => timeline.inTurn(real(...values));
}
