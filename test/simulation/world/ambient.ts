import crypto from 'node:crypto';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { scratchFolder } from '../../support/scratch.js';
import { Timeline, Timer } from './timeline.js';

// Importing this takes over the process's timers, time, scratch files and randomness for good, so it comes before the product.

type Callback = (...values: unknown[]) => unknown;

let timeline = new Timeline(0, 0);

const openFiles = new Set<number>();

function closeFile(fd: number): void {
  if (openFiles.delete(fd)) fs.closeSync(fd);
}

export function enter(next: Timeline): void {
  // A run ends with its instances stopped wherever they were.
  openFiles.forEach(closeFile);
  timeline = next;
}

function later(callback: Callback, ms = 0, ...values: unknown[]): Timer {
  return timeline.after(ms, () => void callback(...values));
}

function repeatedly(callback: Callback, ms: number): Timer {
  const handle = new Timer(0, callback);
  const tick = (): void => {
    if (handle.cancelled) return;
    later(tick, ms);
    callback();
  };
  later(tick, ms);
  return handle;
}

function cancel(timer: Timer | undefined): void {
  if (timer) timer.cancelled = true;
}

Object.assign(globalThis, {
  setTimeout: later,
  clearTimeout: cancel,
  setInterval: repeatedly,
  clearInterval: cancel,
  setImmediate: (callback: Callback, ...values: unknown[]) => later(callback, 0, ...values),
  clearImmediate: cancel,
});
Date.now = () => timeline.now;
Math.random = () => timeline.jitter.fraction();
// Reconciliation gives way for as long as the process is busy.
performance.eventLoopUtilization = () => ({ idle: 0, active: 0, utilization: timeline.jitter.fraction() });

// Reconciliation sorts through scratch files. They are real, but no thread gets to choose when a call on one ends.
Object.assign(fs.promises, {
  open(path: string, flags: string, mode: number) {
    const fd = fs.openSync(path, flags, mode);
    openFiles.add(fd);
    return Promise.resolve({ fd, close: () => Promise.resolve(fd).then(closeFile) });
  },
  rm: (path: string, options?: fs.RmOptions) => Promise.resolve().then(() => fs.rmSync(path, options)),
});
// Names come from the seed, so two processes on one seed need a folder each.
const scratch = scratchFolder();
process.env.TMPDIR = scratch.path;
process.on('exit', scratch.remove);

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
