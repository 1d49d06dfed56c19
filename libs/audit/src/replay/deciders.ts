import { readdir } from 'node:fs/promises';
import { basename, extname, join, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { ErasureHook } from '#directory';
import type { Decider } from '#ledger';
import { expiryUnder } from '../archive/domain/expiry.js';
import { ErasureRules } from '../erasure/domain/erasure.js';

export type Deciders = ReadonlyMap<string, Decider<unknown>>;

let found: Promise<Deciders> | undefined;

/**
 * Every decider of the product, by its name in the log. There is no list to keep: a decider is exported from a file in a
 * lib's `domain/` folder, and such files are pure, so loading them all does nothing else.
 */
export function allDeciders(): Promise<Deciders> {
  return (found ??= find());
}

async function find(): Promise<Deciders> {
  const libs = fileURLToPath(new URL('../../../', import.meta.url));
  const exported = new Set<unknown>();
  for (const file of await readdir(libs, { recursive: true })) {
    const [, source, ...folders] = file.split(sep);
    // A name with a second dot is a test or a declaration.
    const isModule = extname(file) === extname(import.meta.url) && basename(file).split('.').length === 2;
    if (source !== 'src' || !folders.includes('domain') || !isModule) continue;
    const module = (await import(pathToFileURL(join(libs, file)).href)) as object;
    for (const value of Object.values(module)) exported.add(value);
  }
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
