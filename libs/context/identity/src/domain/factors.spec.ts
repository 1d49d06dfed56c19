import { profileSlice, saveUser } from '#context/directory';
import { correctClock } from '#core/ledger';
import { MemoryStream, refusalOf } from '../../../../core/ledger/test/memory-stream.js';
import { acceptFactor, attemptFactor, enrolFactor, type Factor, factorsSlice, removeFactor } from './factors.js';
import { openSession, sessionsSlice } from './sessions.js';

const MINUTE = 60_000;
const pin: Factor = { factorId: 'fac_pin', type: 'pin' };
const totp: Factor = { factorId: 'fac_totp', type: 'totp' };

function withPin() {
  const stream = new MemoryStream([factorsSlice], 0);
  stream.run(enrolFactor, { factor: pin, sessionOpenedAt: 0 });
  return stream;
}

it('enrols a first factor only from a fresh session, and any other only with a factor', () => {
  const stream = new MemoryStream([factorsSlice], 11 * MINUTE);
  expect(refusalOf(() => stream.run(enrolFactor, { factor: pin, sessionOpenedAt: 0 }))).toBe('fresh_session_required');
  stream.run(enrolFactor, { factor: pin, sessionOpenedAt: MINUTE });

  expect(refusalOf(() => stream.run(enrolFactor, { factor: totp, sessionOpenedAt: stream.now }))).toBe(
    'factor_required',
  );
  expect(refusalOf(() => stream.run(removeFactor, pin))).toBe('factor_required');
  expect(stream.run(enrolFactor, { factor: totp, sessionOpenedAt: 0, verified: pin })).toEqual(['FactorEnrolled']);
  expect(stream.run(removeFactor, { ...pin, verified: totp })).toEqual(['FactorRemoved']);
});

it('locks after every five attempts, each time for twice as long', () => {
  const stream = withPin();
  for (const minutes of [15, 30, 60]) {
    for (let attempt = 0; attempt < 5; attempt++) stream.run(attemptFactor, pin);
    stream.now += minutes * MINUTE - 1;
    expect(refusalOf(() => stream.run(attemptFactor, pin))).toBe('factor_locked');
    stream.now++;
  }
});

it('keeps a lockout from a clock that ran ahead, but only for its own length', () => {
  const stream = withPin();
  const from = (stream.now = 1_000_000 * MINUTE);
  for (let attempt = 0; attempt < 5; attempt++) stream.run(attemptFactor, pin);
  stream.now = 0;
  stream.run(correctClock, { from });

  stream.now = 15 * MINUTE - 1;
  expect(refusalOf(() => stream.run(attemptFactor, pin))).toBe('factor_locked');
  stream.now++;
  expect(stream.run(attemptFactor, pin)).toEqual(['FactorAttempted']);
});

it('forgives earlier attempts when the fifth is right', () => {
  const stream = withPin();
  for (let attempt = 0; attempt < 5; attempt++) stream.run(attemptFactor, pin);
  stream.run(acceptFactor, { factor: pin });
  expect(stream.run(attemptFactor, pin)).toEqual(['FactorAttempted']);
});

it('accepts a code once, and none older than the last', () => {
  const stream = withPin();
  stream.run(enrolFactor, { factor: totp, step: 10, sessionOpenedAt: 0, verified: pin });
  const accept = (step: number) => refusalOf(() => stream.run(acceptFactor, { factor: totp, step }));
  expect([10, 12, 12, 11].map(accept)).toEqual(['factor_code_used', undefined, 'factor_code_used', 'factor_code_used']);
});

it('keeps the newest twenty sessions', () => {
  const stream = new MemoryStream([profileSlice, sessionsSlice], 0);
  stream.run(saveUser, {});
  const digests = Array.from({ length: 25 }, (_, index) => `digest ${index}`);
  for (const digest of digests) stream.run(openSession, { sessionId: digest, digest });
  expect([...stream.state(sessionsSlice).keys()]).toEqual(digests.slice(5));
});
