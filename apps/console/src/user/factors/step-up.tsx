import { createContext, lazy, type ReactElement, type ReactNode, Suspense, use, useState } from 'react';
import { hasCode } from '../kit/api.js';
import type { FactorType, Step, Waiting } from './step.js';

// Most approvals are one tap, and never need it.
const StepUpSheet = lazy(async () => ({ default: (await import('./step-up-sheet.js')).StepUpSheet }));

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
      <Suspense>{waiting && <StepUpSheet step={waiting} />}</Suspense>
    </Ask>
  );
}
