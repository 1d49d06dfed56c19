import { DAY_MS, MINUTE_MS } from '#core/time';
import { MemoryStream, refusalOf } from '../../../../core/ledger/test/memory-stream.js';
import { cancelReset, requestReset, withdrawReset } from './factor-resets.js';
import { attemptFactor, enrolFactor, enrolledFactors, type Factor, factorsSlice, lackOfFactor } from './factors.js';
import { signInWithPasskey, usePasskey } from './passkeys.js';
import { sessionsSlice } from './sessions.js';

const passkey: Factor = { factorId: 'fac_passkey', type: 'passkey' };
const pin: Factor = { factorId: 'fac_pin', type: 'pin' };

function withPasskey() {
  const stream = new MemoryStream([factorsSlice, sessionsSlice], 0);
  const credential = { credentialId: 'one', publicKey: '', counter: 0 };
  stream.run(enrolFactor, { factor: passkey, credential, sessionOpenedAt: 0 });
  return stream;
}

const use = (nonce: string, expiresAt: number) => ({
  factorId: passkey.factorId,
  challenge: { nonce, expiresAt },
  counter: 0,
});

it('remembers a challenge for exactly as long as it could be answered', () => {
  const stream = withPasskey();
  stream.run(usePasskey, use('first', MINUTE_MS));
  stream.now = MINUTE_MS - 1;
  stream.run(usePasskey, use('second', 2 * MINUTE_MS));
  expect(refusalOf(() => stream.run(usePasskey, use('first', MINUTE_MS)))).toBe('passkey_challenge_used');
  stream.now = MINUTE_MS;
  stream.run(usePasskey, use('third', 2 * MINUTE_MS));
  expect([...stream.state(factorsSlice).answered!.keys()]).toEqual(['second', 'third']);
  expect(refusalOf(() => stream.run(usePasskey, use('first', MINUTE_MS)))).toBe('passkey_challenge_expired');
});

it('after a restore, signs in with a passkey only once it has been used in a session', () => {
  const stream = withPasskey();
  const assertion = { subject: '', clientDataJSON: '', authenticatorData: '', signature: '' };
  const input = {
    use: use('a', DAY_MS),
    assertion,
    session: { sessionId: 's', digest: 'd' },
    facts: { voidBefore: 1 },
  };
  stream.now = 2;
  expect(refusalOf(() => stream.run(signInWithPasskey, input))).toBe('passkey_void');
  stream.run(usePasskey, use('b', DAY_MS));
  expect(stream.run(signInWithPasskey, input)).toEqual(['PasskeyUsed', 'SessionOpened']);
});

describe('a reset', () => {
  const enrolPin = (stream: MemoryStream) => stream.run(enrolFactor, { factor: pin, sessionOpenedAt: stream.now });

  it('admits a new factor after a day, which asking again does not lengthen, and the old ones never', () => {
    const stream = withPasskey();
    stream.run(requestReset, { resetId: 'rst_1' });
    stream.now = DAY_MS - 1;
    expect(stream.run(requestReset, { resetId: 'rst_2' })).toEqual([]);
    expect(refusalOf(() => enrolPin(stream))).toBe('factor_reset_pending');

    stream.now = DAY_MS;
    expect(lackOfFactor(stream, passkey)?.code).toBe('factor_required');
    expect(refusalOf(() => stream.run(cancelReset, { verified: passkey }))).toBe('reset_not_pending');
    expect(refusalOf(() => stream.run(withdrawReset, {}))).toBe('reset_not_pending');
    expect(refusalOf(() => stream.run(enrolFactor, { factor: pin, sessionOpenedAt: 0 }))).toBe(
      'fresh_session_required',
    );
    enrolPin(stream);
    expect(enrolledFactors(stream)).toEqual([pin]);
    expect(refusalOf(() => stream.run(usePasskey, use('a', 2 * DAY_MS)))).toBe('factor_required');
  });

  it("leaves the forgotten PIN's wrong attempts behind", () => {
    const stream = new MemoryStream([factorsSlice, sessionsSlice], 0);
    enrolPin(stream);
    stream.run(requestReset, { resetId: 'rst_1' });
    stream.now = DAY_MS - 1;
    for (let tries = 0; tries < 5; tries++) stream.run(attemptFactor, pin);
    stream.now = DAY_MS;
    enrolPin(stream);
    expect(stream.run(attemptFactor, pin)).toEqual(['FactorAttempted']);
  });

  it('changes nothing once the host has taken it back', () => {
    const stream = withPasskey();
    stream.run(requestReset, { resetId: 'rst_1' });
    stream.run(withdrawReset, {});
    stream.now = DAY_MS;
    expect(lackOfFactor(stream, passkey)).toBeUndefined();
  });
});
