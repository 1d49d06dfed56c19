import type { Want } from './events.js';
import { type DateRange, isOpen, RAW } from './forms.js';
import { type Judge, refused, type Verdict } from './judge.js';
import { ROOT } from './policy.js';

/** A retrieved document, as far as a decision needs to know it. */
export interface Labelled {
  /** Opaque. */
  readonly record: string;
  readonly labels: readonly string[];
  /** Whom it is about: the task's user, someone else, or nobody that the caller knows of. */
  readonly subject: 'own' | 'other' | 'none';
}

export type Subject = { readonly range: DateRange } & (
  { readonly wants: readonly Want[] } | { readonly documents: readonly Labelled[] }
);

export type Planned = Verdict & { readonly records?: readonly string[] };

const reading = (field: string): Want => ({ field, operation: 'read', form: RAW });

export function plan(judge: Judge, subject: Subject): Planned[] {
  if ('documents' in subject) return planDocuments(judge, subject.documents);
  return subject.wants.map((want) => judge.verdict(want, subject.range));
}

/** A document passes whole or not at all, so one that is withheld uses no grant and raises no request in vain. */
function planDocuments(judge: Judge, documents: readonly Labelled[]): Planned[] {
  const labels = new Set(documents.flatMap((document) => document.labels));
  const byLabel = new Map([...labels].map((label) => [label, verdictOnLabel(judge, label)]));
  const deciding = (document: Labelled): Verdict[] => {
    const own = document.labels.flatMap((label) => byLabel.get(label) ?? []);
    if (own.length === 0) return [refused(reading(ROOT), 'unlabelled')];
    if (document.subject === 'other') return own.map((want) => refused(want, 'other_subject'));
    const unowned = own.filter(
      ({ field }) => document.subject === 'none' && judge.tree.node(field)?.traits.owner === 'user',
    );
    const worstFirst = [
      unowned.map((want) => refused(want, 'subject_unknown')),
      own.filter(({ outcome }) => outcome === 'refused'),
      own.filter(({ outcome }) => outcome === 'ask'),
    ];
    return worstFirst.find((verdicts) => verdicts.length > 0) ?? own;
  };

  const grouped = new Map<string, Verdict & { records: string[] }>();
  for (const document of documents) {
    for (const verdict of deciding(document)) {
      const key = `${verdict.field} ${verdict.outcome === 'refused' ? verdict.code : verdict.outcome}`;
      const group = grouped.get(key) ?? { ...verdict, records: [] };
      group.records.push(document.record);
      grouped.set(key, group);
    }
  }
  return [...grouped.values()];
}

/** A document has no date that a grant's range could be held against. */
function verdictOnLabel(judge: Judge, label: string): Verdict {
  const verdict = judge.verdict(reading(label), {});
  return verdict.outcome === 'permitted' && !isOpen(verdict.range) ? refused(verdict, 'dates_limited') : verdict;
}
