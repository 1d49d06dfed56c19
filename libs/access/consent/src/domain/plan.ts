import { rawWant, type Want } from './events.js';
import { type DateRange, isOpen } from './forms.js';
import { ROOT } from './policy.js';
import { refused, type TaskPermissions, type Verdict } from './task-permissions.js';

/** A retrieved document, as far as a decision needs to know it. */
export interface LabelledDocument {
  /** Opaque. */
  readonly record: string;
  readonly labels: readonly string[];
  /** Whom it is about: the task's user, someone else, or nobody that the caller knows of. */
  readonly subject: 'own' | 'other' | 'none';
}

export type AccessTarget = { readonly range: DateRange } & (
  { readonly wants: readonly Want[] } | { readonly documents: readonly LabelledDocument[] }
);

export type PlannedVerdict = Verdict & { readonly records?: readonly string[] };

export function plan(permissions: TaskPermissions, subject: AccessTarget): PlannedVerdict[] {
  if ('documents' in subject) return planDocuments(permissions, subject.documents);
  return subject.wants.map((want) => permissions.verdict(want, subject.range));
}

/** A document passes whole or not at all, so one that is withheld uses no grant and raises no request in vain. */
function planDocuments(permissions: TaskPermissions, documents: readonly LabelledDocument[]): PlannedVerdict[] {
  const labels = new Set(documents.flatMap((document) => document.labels));
  const byLabel = new Map([...labels].map((label) => [label, verdictOnLabel(permissions, label)]));
  const deciding = (document: LabelledDocument): Verdict[] => {
    const own = document.labels.flatMap((label) => byLabel.get(label) ?? []);
    if (own.length === 0) return [refused(rawWant(ROOT), 'unlabelled')];
    if (document.subject === 'other') return own.map((want) => refused(want, 'other_subject'));
    const unowned = own.filter(
      ({ field }) => document.subject === 'none' && permissions.tree.node(field)?.traits.owner === 'user',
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

/** A grant that is limited to some dates covers no document, because a document has no date to check. */
function verdictOnLabel(permissions: TaskPermissions, label: string): Verdict {
  const verdict = permissions.verdict(rawWant(label), {});
  return verdict.outcome === 'permitted' && !isOpen(verdict.range) ? refused(verdict, 'dates_limited') : verdict;
}
