import { WebAuthnAbortService } from '@simplewebauthn/browser';
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { ApiError, ConnectionError } from '#client';
import { api } from '../kit/api.js';
import { Dismissed, Loaded } from '../kit/faults.js';
import { Sheet } from '../kit/parts.js';
import { Enrol, type NewFactor } from './enrol.js';
import { canUsePasskeys, useSignInMethods } from './passkeys.js';
import { type Attempt, Prove } from './prove.js';
import type { FactorType, Waiting } from './step.js';
import { t } from './words.js';

const BEST_FIRST: readonly FactorType[] = ['passkey', 'pin', 'totp'];

/** Whether the step itself is over, or in doubt, so that another try with a factor would not help. */
function endsStep(error: Error): boolean {
  return error instanceof ApiError ? !/^(factor|passkey)_/.test(error.code) : error instanceof ConnectionError;
}

export function StepUpSheet({ step }: { step: Waiting }): ReactElement {
  const [added, setAdded] = useState<FactorType>();
  const [isSending, setSending] = useState(false);
  const isOpen = useRef(true);
  useEffect(() => {
    const dismiss = (): void => step.finish(new Dismissed());
    isOpen.current = true;
    addEventListener('popstate', dismiss);
    return () => {
      isOpen.current = false;
      removeEventListener('popstate', dismiss);
      WebAuthnAbortService.cancelCeremony();
    };
  }, [step]);
  const attempt: Attempt = useMutation({
    async mutationFn(prove) {
      const factor = await prove();
      // A finger on the reader after Cancel must not pay.
      if (!isOpen.current) throw new Dismissed();
      setSending(true);
      return step.send(factor).finally(() => setSending(false));
    },
    onSuccess: () => step.finish(),
    onError: (error) => endsStep(error) && step.finish(error),
  });
  const enrol = async (wanted: NewFactor): Promise<void> => {
    await api.enrolFactor({ body: wanted });
    setAdded(wanted.type);
    if (wanted.type === 'pin') attempt.mutate(() => wanted);
  };
  const enrolled = added === undefined ? step.enrolled : [added];
  return (
    <Sheet
      title={enrolled.length > 0 ? t.verify : t.first}
      busy={isSending}
      onClose={() => step.finish(new Dismissed())}
    >
      <p className="summary">{step.summary}</p>
      <Loaded query={useSignInMethods()}>
        {(methods) =>
          enrolled.length > 0 ? (
            <Prove
              types={BEST_FIRST.filter(
                (type) => enrolled.includes(type) && (type !== 'passkey' || canUsePasskeys(methods)),
              )}
              subject={step.subject}
              attempt={attempt}
              isJustEnrolled={added !== undefined}
            />
          ) : (
            <Enrol methods={methods} confirms save={enrol} />
          )
        }
      </Loaded>
    </Sheet>
  );
}
