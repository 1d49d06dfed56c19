import { CircleCheck } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';

const SHOWN_MS = 5_000;
const toasts = new EventTarget();

/** Says that something has been done. */
export function toast(text: string): void {
  toasts.dispatchEvent(new CustomEvent('toast', { detail: text }));
}

export function Toasts(): ReactElement {
  const [text, setText] = useState<string>();
  useEffect(() => {
    let timer: number | undefined;
    const show = (event: Event): void => {
      setText((event as CustomEvent<string>).detail);
      clearTimeout(timer);
      timer = window.setTimeout(() => setText(undefined), SHOWN_MS);
    };
    toasts.addEventListener('toast', show);
    return () => toasts.removeEventListener('toast', show);
  }, []);
  return (
    <div role="status" className="toasts">
      {text !== undefined && (
        <div>
          <CircleCheck size={16} />
          {text}
        </div>
      )}
    </div>
  );
}
