import { stringify } from 'yaml';
import type { INestApplicationContext } from '@nestjs/common';
import { Users } from '#context/directory';
import { EventLog } from '#core/event-log';
import { KeyIndex } from '#core/ledger';
import {
  backtest,
  type BacktestPlan,
  type PolicyStatus,
  PolicyVersions,
  scoped,
  type TriedKind,
} from '#oversight/backtest';
import { Refusal } from '#core/refusal';
import { type DeploymentFlags, inDeployment, operator, print } from '../deployment.js';
import { readPolicyFile } from '../policy-file.js';
import { backtestLines, reviewLines, statusLines, versionLine } from '../policy-reports.js';
import { type RangeFlags, rangeOf } from '../time-range.js';

interface Flags extends DeploymentFlags {
  readonly json?: boolean;
}

interface BacktestFlags extends Flags, RangeFlags {
  readonly user?: string;
  readonly limit?: number;
}

interface RolloutFlags extends Flags {
  readonly agents?: string[];
  readonly percent?: number;
}

interface ApplyFlags extends RolloutFlags {
  readonly shadow?: boolean;
  readonly ifVersion?: number;
}

function rolloutOf({ agents, percent }: RolloutFlags): Pick<RolloutFlags, 'agents' | 'percent'> | undefined {
  return (agents ?? percent) === undefined ? undefined : { agents, percent };
}

async function withPolicies<Result>(
  flags: Flags,
  work: (policies: PolicyVersions, services: INestApplicationContext) => Promise<Result>,
): Promise<Result> {
  return inDeployment(flags, (services) => work(services.get(PolicyVersions), services));
}

async function move(flags: Flags, work: (policies: PolicyVersions) => Promise<PolicyStatus>): Promise<void> {
  const status = await withPolicies(flags, work);
  print(...(flags.json ? [JSON.stringify(status)] : statusLines(status)));
}

export async function show(kind: TriedKind, version: number | undefined, flags: Flags): Promise<void> {
  const { document } = await withPolicies(flags, (policies) => policies.version(kind, version));
  print(flags.json ? JSON.stringify(document, undefined, 2) : stringify(document).trimEnd());
}

export async function history(kind: TriedKind, flags: Flags): Promise<void> {
  const { items } = await withPolicies(flags, (policies) =>
    policies.versions(kind, { limit: Number.MAX_SAFE_INTEGER - 1 }),
  );
  print(...(flags.json ? [JSON.stringify({ items })] : items.map(versionLine)));
}

export async function diff(path: string, flags: Flags): Promise<void> {
  const { kind, sections } = await readPolicyFile(path);
  const review = await withPolicies(flags, (policies) => policies.review(kind, sections));
  print(...(flags.json ? [JSON.stringify({ kind, ...review })] : reviewLines(kind, review)));
  if (!review.valid) process.exitCode = 1;
}

export async function backtestFile(path: string, flags: BacktestFlags): Promise<void> {
  const { kind, sections } = await readPolicyFile(path);
  await report(flags, (policies) => policies.planOfDraft(kind, sections));
}

export function shadow(kind: TriedKind, flags: BacktestFlags): Promise<void> {
  return report(flags, (policies) => policies.planOfShadow(kind));
}

async function report(flags: BacktestFlags, plan: (policies: PolicyVersions) => Promise<BacktestPlan>): Promise<void> {
  const range = await rangeOf(flags);
  const named = await withPolicies(flags, async (policies, services) => {
    const users = services.get(Users);
    const stream = flags.user === undefined ? undefined : (await users.byId(flags.user)).stream;
    const whole = scoped(await plan(policies), { ...range, stream, limit: flags.limit });
    const found = await backtest(services.get(EventLog), services.get(KeyIndex).slices, whole);
    return { ...found, users: await users.named(found.users) };
  });
  print(...(flags.json ? [JSON.stringify(named)] : [backtestLines(named).join('\n')]));
}

export async function apply(path: string, flags: ApplyFlags): Promise<void> {
  const [{ kind, sections }, origin] = await Promise.all([readPolicyFile(path), operator()]);
  const rollout = rolloutOf(flags);
  const { review, status } = await withPolicies(flags, async (policies) => {
    const seen = await policies.review(kind, sections);
    // What is printed is then exactly what was changed.
    const ifVersion = [flags.ifVersion ?? seen.baseVersion];
    const isTrial = flags.shadow === true || rollout !== undefined;
    const applied = isTrial
      ? policies.stage(kind, { sections, rollout, ifVersion }, origin)
      : policies.apply(kind, sections, { ifVersion }, origin);
    return { review: seen, status: await applied };
  });
  print(
    ...(flags.json
      ? [JSON.stringify({ ...review, ...status })]
      : [...reviewLines(kind, review), ...statusLines(status)]),
  );
}

export function rollOut(kind: TriedKind, flags: RolloutFlags): Promise<void> {
  return move(flags, async (policies) => policies.stage(kind, { rollout: rolloutOf(flags) }, await operator()));
}

export function promote(kind: TriedKind, version: number, flags: Flags): Promise<void> {
  return move(flags, async (policies) => policies.promote(kind, version, await operator()));
}

export function withdraw(kind: TriedKind, flags: Flags): Promise<void> {
  return move(flags, async (policies) => policies.withdraw(kind, await operator()));
}

export function rollBack(kind: TriedKind, version: number | undefined, flags: Flags): Promise<void> {
  return move(flags, async (policies) => {
    const { rollbackVersion, inForce } = await policies.status(kind);
    const target = version ?? rollbackVersion;
    if (target === null)
      throw new Refusal('conflict', 'no_earlier_version', 'There is no earlier version to go back to.');
    return policies.rollBack(kind, target, { ifVersion: [inForce.version] }, await operator());
  });
}
