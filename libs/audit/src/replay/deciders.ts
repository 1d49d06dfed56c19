import type { ErasureHook } from '#directory';
import type { Decider } from '#ledger';
import { expiryUnder } from '../archive/domain/expiry.js';
import { ErasureRules } from '../erasure/domain/erasure.js';

export type Deciders = ReadonlyMap<string, Decider<unknown>>;

let found: Promise<Deciders> | undefined;

/**
 * Every decider of the product, by its name in the log. There is no list to keep: a decider is exported from a file in a
 * lib's `domain/` folder.
 */
export function allDeciders(): Promise<Deciders> {
  return (found ??= find());
}

async function find(): Promise<Deciders> {
  const { domainModules } = await import('./domain-modules.js');
  const exported = new Set((await domainModules()).flatMap((module): unknown[] => Object.values(module)));
  // An erasure's deciders are put together from every lib's hook.
  const rules = new ErasureRules([...exported].filter(isErasureHook));
  const deciders = new Map<string, Decider<unknown>>();
  for (const decider of [...exported, rules.request, rules.proceed, rules.reapply, expiryUnder(rules)].filter(
    isDecider,
  )) {
    if (deciders.has(decider.name)) throw new Error(`Two deciders are named ${decider.name}`);
    deciders.set(decider.name, decider);
  }
  return deciders;
}

function isDecider(value: unknown): value is Decider<unknown> {
  return typeof value === 'object' && value !== null && 'name' in value && 'decide' in value;
}

function isErasureHook(value: unknown): value is ErasureHook {
  return typeof value === 'object' && value !== null && 'erases' in value;
}
