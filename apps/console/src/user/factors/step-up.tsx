import { useMutation } from '@tanstack/react-query';
import { createContext, type ReactElement, type ReactNode, use, useState } from 'react';
import { ApiError, ConnectionError } from '#client';
import { api, hasCode } from '../kit/api.js';
import { Dismissed, Loaded } from '../kit/faults.js';
import { Sheet } from '../kit/parts.js';
import { Enrol, type NewFactor } from './enrol.js';
import { canUsePasskeys, type Proof, type Subject, useSignInMethods } from './passkeys.js';
import { type Attempt, type FactorType, Prove } from './prove.js';
import { t } from './words.js';

const BEST_FIRST: readonly FactorType[] = ['passkey', 'pin', 'totp'];

export interface Step {
  readonly subject: Subject;
  /** What is being confirmed. It stays in view while the user proves who they are. */
  readonly summary: ReactNode;
  send(factor?: Proof): Promise<unknown>;
}

interface Waiting extends Step {
  readonly enrolled: readonly FactorType[];
  finish(error?: Error): void;
}

const Ask = createContext<(waiting: Waiting | undefined) => void>(() => undefined);

/** Takes a step, and asks for a factor if the service wants one. So the page repeats none of the service's rules. */
export function useStepUp(): (step: Step) => Promise<unknown> {
  const ask = use(Ask);
  return (step) =>
    step.send().catch((error: unknown) => {
      if (!hasCode(error, 'factor_required')) throw error;
      return new Promise<void>((resolve, reject) => {
        const finish = (failure?: Error): void => {
          ask(undefined);
          if (failure) reject(failure);
          else resolve();
        };
        ask({ ...step, enrolled: error.problem.enrolled as FactorType[], finish });
      });
    });
}

export function StepUpProvider({ children }: { children: ReactNode }): ReactElement {
  const [waiting, ask] = useState<Waiting>();
  return (
    <Ask value={ask}>
      {children}
      {waiting && <StepUp step={waiting} />}
    </Ask>
  );
}

/** Whether the step itself is over, or in doubt, so that another try with a factor would not help. */
function endsStep(error: Error): boolean {
  return error instanceof ApiError ? !/^(factor|passkey)_/.test(error.code) : error instanceof ConnectionError;
}

function StepUp({ step }: { step: Waiting }): ReactElement {
  const [added, setAdded] = useState<FactorType>();
  const [isSending, setSending] = useState(false);
  const attempt: Attempt = useMutation({
    async mutationFn(prove) {
      const factor = await prove();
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
            <>
              <p className="hint">{t.firstWhy}</p>
              <Enrol methods={methods} confirms save={enrol} />
            </>
          )
        }
      </Loaded>
    </Sheet>
  );
}
