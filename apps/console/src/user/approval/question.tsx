import { Button } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'wouter';
import { messages } from '../../shared/language.js';
import { useAction } from '../kit/api.js';
import { Fault } from '../kit/faults.js';

const t = messages({
  en: { decline: 'Decline', myAgents: 'Go to My agents' },
  zh: { decline: '拒绝', myAgents: '前往“我的智能体”' },
});

interface AskProps {
  agent: ReactNode;
  wants: string;
  hint?: ReactNode;
  /** The rest of the sentence. */
  children: ReactNode;
}

/** Who wants what, as the page's heading. */
export function Ask({ agent, wants, hint, children }: AskProps): ReactElement {
  return (
    <section className="card ask">
      <h1>
        <span>
          <strong>{agent}</strong> {wants}
        </span>{' '}
        {children}
      </h1>
      {hint !== undefined && <p className="hint">{hint}</p>}
    </section>
  );
}

interface AnswersProps {
  yes: string;
  approve: () => Promise<unknown>;
  decline: () => Promise<unknown>;
  /** Something looks wrong, so declining is the obvious button. */
  isSuspect?: boolean;
  canApprove?: boolean;
}

/** The two answers, which stay under the thumb however long the page is. */
export function Answers({ yes, approve, decline, isSuspect = false, canApprove = true }: AnswersProps): ReactElement {
  const answer = useAction((isYes: boolean) => (isYes ? approve() : decline()));
  const sending = answer.isPending ? answer.variables : undefined;
  return (
    <div className="answers">
      <Fault error={answer.error} />
      <div>
        <Button
          size="lg"
          variant={isSuspect ? 'filled' : 'default'}
          loading={sending === false}
          disabled={sending === true}
          onClick={() => answer.mutate(false)}
        >
          {t.decline}
        </Button>
        <Button
          size="lg"
          variant={isSuspect ? 'outline' : 'filled'}
          color={isSuspect ? 'red' : undefined}
          loading={sending === true}
          disabled={sending === false || !canApprove}
          onClick={() => answer.mutate(true)}
        >
          {yes}
        </Button>
      </div>
    </div>
  );
}

export function ToMyAgents(): ReactElement {
  return (
    <Button component={Link} href="/me" variant="default" size="md">
      {t.myAgents}
    </Button>
  );
}
