import { Button } from '@mantine/core';
import { type ReactElement, type ReactNode, useEffect, useId, useRef } from 'react';
import { messages } from '../../shared/language.js';
import { type Fact, Pairs } from '../../shared/pairs.js';

const t = messages({ en: { cancel: 'Cancel' }, zh: { cancel: '取消' } });

export type Tone = 'green' | 'red' | 'yellow' | 'gray' | 'brand';

export function Note({ tone, role, children }: { tone: Tone; role?: 'alert'; children: ReactNode }): ReactElement {
  return (
    <div className={`note ${tone}`} role={role}>
      {children}
    </div>
  );
}

export function Tag({ tone, children }: { tone: Tone; children: string }): ReactElement {
  return <span className={`tag ${tone}`}>{children}</span>;
}

interface CardProps {
  title?: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Card({ title, action, children }: CardProps): ReactElement {
  const id = useId();
  return (
    <section className="card" aria-labelledby={title === undefined ? undefined : id}>
      {title !== undefined && (
        <div className="spread">
          <h2 id={id}>{title}</h2>
          {action}
        </div>
      )}
      {children}
    </section>
  );
}

/** Labels and their values. One whose value is undefined is left out. */
export function Facts({ of }: { of: readonly Fact[] }): ReactElement {
  return <Pairs className="facts" of={of.filter(([, value]) => value !== undefined)} />;
}

interface SheetProps {
  title: string;
  /** While this holds it cannot be closed, since what has been sent cannot be called back. */
  busy?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** The browser's own dialog, which traps focus and stacks: one may ask for a factor on top of another. */
export function Sheet({ title, busy = false, onClose, children }: SheetProps): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => (opener as HTMLElement | null)?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      className="sheet"
      aria-labelledby={id}
      onCancel={(event) => busy && event.preventDefault()}
      onClose={onClose}
    >
      <div className="stack">
        <h2 id={id}>{title}</h2>
        {children}
        <Button variant="subtle" color="gray" size="md" disabled={busy} onClick={onClose}>
          {t.cancel}
        </Button>
      </div>
    </dialog>
  );
}

interface FormProps {
  /** `field` gives what was typed, with a Chinese keyboard's full-width digits made plain. */
  onSubmit: (field: (name: string) => string) => void;
  children: ReactNode;
}

export function Form({ onSubmit, children }: FormProps): ReactElement {
  return (
    <form
      className="stack"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        const values = new FormData(event.currentTarget);
        onSubmit((name) => (values.get(name) as string).normalize('NFKC').replace(/\s/g, ''));
      }}
    >
      {children}
    </form>
  );
}
