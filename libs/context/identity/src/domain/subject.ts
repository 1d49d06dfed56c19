export const SIGNED_ACTIONS = [
  'confirm_payment',
  'grant_mandate',
  'approve_consent',
  'unfreeze',
  'set_limits',
  'choose_merchant',
  'enrol_factor',
  'remove_factor',
  'cancel_reset',
  'export',
  'erase',
  'withdraw_erasure',
] as const;
export type SignedAction = (typeof SIGNED_ACTIONS)[number];

/** What a passkey signs for: an action, and its terms as the user saw them. */
export interface Subject {
  readonly action: SignedAction | 'sign_in' | 'create_passkey';
  readonly [term: string]: unknown;
}

/** The canonical JSON that is signed. Keys and lists are sorted, since every list in a subject is a set. */
export function textOf(subject: Subject): string {
  return JSON.stringify(subject, (_, value: unknown) => {
    if (Array.isArray(value)) return [...new Set<unknown>(value)].sort();
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}
