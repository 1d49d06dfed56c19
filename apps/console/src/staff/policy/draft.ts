import { useSyncExternalStore } from 'react';
import type { Versioned } from '../kit/api.js';

export type PolicyKind = 'payments' | 'access';

export interface Draft<Document> {
  /** What was in force when the first edit was made. */
  base: Versioned<Document>;
  document: Document;
}

/** Outside the pages, so that a draft outlasts a look at another page, or signing in again. */
const drafts = new Map<PolicyKind, Draft<object>>();
const changes = new EventTarget();

addEventListener('beforeunload', (event) => {
  if (drafts.size > 0) event.preventDefault();
});

function subscribe(notify: () => void): () => void {
  changes.addEventListener('change', notify);
  return () => changes.removeEventListener('change', notify);
}

export function setDraft(kind: PolicyKind, draft: Draft<object> | undefined): void {
  if (draft) drafts.set(kind, draft);
  else drafts.delete(kind);
  changes.dispatchEvent(new Event('change'));
}

export interface Editing<Document> {
  draft: Draft<Document> | undefined;
  /** The draft, or else what is in force. */
  document: Document;
  /** Replaces these sections of the draft. It is a promise, since it serves as a form's `submit`. */
  edit: (sections: Partial<Document>) => Promise<void>;
}

export function useDraft<Document extends object>(kind: PolicyKind, inForce: Versioned<Document>): Editing<Document> {
  const draft = useSyncExternalStore(subscribe, () => drafts.get(kind)) as Draft<Document> | undefined;
  const { base, document } = draft ?? { base: inForce, document: inForce.document };
  const edit = (sections: Partial<Document>): Promise<void> => {
    setDraft(kind, { base, document: { ...document, ...sections } });
    return Promise.resolve();
  };
  return { draft, document, edit };
}

/** Only what was edited is sent, which leaves more of the body's limit for it. */
export function editedSections({ base, document }: Draft<object>): Record<string, unknown> {
  const before = new Map<string, unknown>(Object.entries(base.document));
  return Object.fromEntries(Object.entries(document).filter(([name, section]) => section !== before.get(name)));
}

export function without<Value>(record: Record<string, Value>, key: string): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).filter(([name]) => name !== key));
}
