import type { LucideIcon } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import type { Tone } from './parts.js';

export interface VerdictProps {
  tone: Tone;
  icon: LucideIcon;
  title: string;
  hint?: ReactNode;
  children?: ReactNode;
}

/** Where things stand, in place of a question. It takes the focus, so that a screen reader says it. */
export function Verdict({ tone, icon: Icon, title, hint, children }: VerdictProps): ReactElement {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
    heading.current?.focus({ preventScroll: true });
  }, [title]);
  return (
    <section className="card verdict">
      <span className={`emblem ${tone}`}>
        <Icon size={28} />
      </span>
      <h1 ref={heading} tabIndex={-1}>
        {title}
      </h1>
      {hint !== undefined && <p className="hint">{hint}</p>}
      {children}
    </section>
  );
}
