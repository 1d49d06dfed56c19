import { Button } from '@mantine/core';
import { Fingerprint } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import type { Action } from '../kit/api.js';
import { Fault } from '../kit/faults.js';
import { Form, Note } from '../kit/parts.js';
import { checkedCode, checkedPin, CodeInput, PinInput } from './inputs.js';
import { signWithPasskey } from './passkeys.js';
import type { FactorType, Proof, Subject } from './step.js';
import { t } from './words.js';

/** Gets a proof from the user, and sends it. */
export type Attempt = Action<() => Proof | Promise<Proof>>;

interface ProveProps {
  /** Those that work in this browser, the best first. */
  types: readonly FactorType[];
  subject: Subject;
  attempt: Attempt;
  isJustEnrolled: boolean;
}

export function Prove({ types, subject, attempt, isJustEnrolled }: ProveProps): ReactElement {
  const [type, setType] = useState(types[0]);
  const sign = (): void => attempt.mutate(() => signWithPasskey(subject));
  // The user has just asked to go ahead, so their device's prompt comes without another tap.
  const prompt = useEffectEvent(sign);
  useEffect(() => {
    if (type === 'passkey') prompt();
  }, [type]);
  const send = (field: (name: string) => string): void =>
    attempt.mutate(() =>
      type === 'pin' ? { type, pin: checkedPin(field('pin')) } : { type: 'totp', code: checkedCode(field('code')) },
    );
  const switchTo = (other: FactorType): void => {
    attempt.reset();
    setType(other);
  };
  return (
    <>
      {type === undefined && <Note tone="yellow">{t.passkeyElsewhere}</Note>}
      {type === 'passkey' && (
        <>
          <Fault error={attempt.error} />
          <Button size="md" leftSection={<Fingerprint size={20} />} loading={attempt.isPending} onClick={sign}>
            {t.use.passkey}
          </Button>
        </>
      )}
      {(type === 'pin' || type === 'totp') && (
        // A new key empties the field after each try.
        <Form key={`${type} ${attempt.submittedAt}`} onSubmit={send}>
          {type === 'pin' && <PinInput name="pin" label={t.names.pin} autoFocus />}
          {type === 'totp' && <CodeInput description={isJustEnrolled ? t.nextCode : undefined} autoFocus />}
          <Fault error={attempt.error} />
          <Button type="submit" size="md" loading={attempt.isPending}>
            {t.confirm}
          </Button>
        </Form>
      )}
      {types
        .filter((other) => other !== type)
        .map((other) => (
          <Button key={other} variant="default" size="md" onClick={() => switchTo(other)}>
            {t.use[other]}
          </Button>
        ))}
      <p className="hint centred">{t.lost}</p>
    </>
  );
}
