import type { Exchange } from '../workload/client.js';
import { type Account, isIn } from './account.js';
import type { Model } from './model.js';
import type { Check, Event } from './records.js';

const NEVER_AFTER_ERASURE = ['UserSaved', 'TaskOpened', 'ConsentGranted', 'DataAccessed', 'PaymentAuthorized'];

function hasObstacle({ holds, payments, refunds }: Account): boolean {
  const open = [...payments.values(), ...refunds.values()];
  return holds.size > 0 || open.some((subject) => isIn(subject, 'processing', 'needs_approval'));
}

/** Whether only the job stands between the user and their erasure. */
export function awaitsErasure(account: Account): boolean {
  return account.isErased ? account.shreddedAt === undefined : account.isLeaving && !hasObstacle(account);
}

/** Before the event is applied to the account. */
export function checkErasureEvent(account: Account, event: Event, request: Exchange | undefined, check: Check): void {
  if (event.type === 'UserErased' && !event.reapplied)
    check(account.isLeaving && !hasObstacle(account), 'an erasure waits for holds and open money');
  if (!account.isErased) return;
  check(!NEVER_AFTER_ERASURE.includes(event.type), 'nothing is done for an erased user', event.type);
  // An instance may hold the key for a moment longer, and what it seals then can never be opened.
  if (Object.entries(event).some(([name, value]) => name.startsWith('sealed') && value))
    check((request?.longBefore ?? 0) < (account.shreddedAt ?? Infinity), "an erased user's key is gone", event.type);
}

/** At the end of a run. `keyHolders` are those whose key the vault has, and the exchanges include any that a restore undid. */
export function checkErasures(
  model: Model,
  exchanges: readonly Exchange[],
  keyHolders: readonly string[],
  check: Check,
): void {
  for (const [userKey, account] of model.accounts) {
    const { isErased, isSaved } = account;
    if (isErased) check(!keyHolders.includes(userKey), "an erased user's key is gone", userKey);
    else if (isSaved) check(keyHolders.includes(userKey), 'every other user has a key', userKey);
    check(!awaitsErasure(account), 'an erasure is carried out', userKey);
  }
  for (const { userKey = '', reply } of exchanges)
    if (reply?.status === 'erased')
      check(model.accounts.get(userKey)?.isErased, 'an erased user stays erased', userKey);
}
