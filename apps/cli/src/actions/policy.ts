import { stringify } from 'yaml';
import type { INestApplicationContext } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { Users } from '#context/directory';
import { EventLog } from '#core/event-log';
import { KeyIndex } from '#core/ledger';
import {
  ApplyPolicyDraft,
  backtest,
  type BacktestPlan,
  type PolicyStatus,
  PolicyVersions,
  RollBackPolicy,
  scoped,
  StagePolicy,
  TakePolicyStep,
  type TriedKind,
} from '#oversight/backtest';
import { Refusal } from '#core/refusal';
import { inDeployment, operator, print, printReport, type ReportFlags, send } from '../deployment.js';
import { readPolicyFile } from '../policy-file.js';
import { backtestLines, reviewLines, statusLines, versionLine } from '../policy-reports.js';
import { type RangeFlags, rangeOf } from '../time-range.js';

interface BacktestFlags extends ReportFlags, RangeFlags {
  readonly user?: string;
  readonly limit?: number;
}

interface RolloutFlags extends ReportFlags {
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
  flags: ReportFlags,
  work: (policies: PolicyVersions, services: INestApplicationContext) => Promise<Result>,
): Promise<Result> {
  return inDeployment(flags, (services) => work(services.get(PolicyVersions), services));
}

export async function show(kind: TriedKind, version: number | undefined, flags: ReportFlags): Promise<void> {
  const { document } = await withPolicies(flags, (policies) => policies.version(kind, version));
  print(flags.json ? JSON.stringify(document, undefined, 2) : stringify(document).trimEnd());
}

export async function history(kind: TriedKind, flags: ReportFlags): Promise<void> {
  const { items } = await withPolicies(flags, (policies) =>
    policies.versions(kind, { limit: Number.MAX_SAFE_INTEGER - 1 }),
  );
  printReport(flags, { items }, items.map(versionLine));
}

export async function diff(path: string, flags: ReportFlags): Promise<void> {
  const { kind, sections } = await readPolicyFile(path);
  const review = await withPolicies(flags, (policies) => policies.review(kind, sections));
  printReport(flags, { kind, ...review }, reviewLines(kind, review));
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
  printReport(flags, named, backtestLines(named));
}

export async function apply(path: string, flags: ApplyFlags): Promise<void> {
  const [{ kind, sections }, origin] = await Promise.all([readPolicyFile(path), operator()]);
  const rollout = rolloutOf(flags);
  const { review, status } = await withPolicies(flags, async (policies, services) => {
    const review = await policies.review(kind, sections);
    // Insisting on the reviewed version makes the printed changes exactly those that were applied.
    const draft = { kind, sections, ifVersion: [flags.ifVersion ?? review.baseVersion] };
    const isTrial = flags.shadow === true || rollout !== undefined;
    const command = isTrial ? new StagePolicy({ ...draft, rollout }, origin) : new ApplyPolicyDraft(draft, origin);
    return { review, status: await services.get(CommandBus).execute(command) };
  });
  printReport(flags, { ...review, ...status }, [...reviewLines(kind, review), ...statusLines(status)]);
}

function printStatus(status: PolicyStatus, flags: ReportFlags): void {
  printReport(flags, status, statusLines(status));
}

export async function rollOut(kind: TriedKind, flags: RolloutFlags): Promise<void> {
  printStatus(await send(flags, new StagePolicy({ kind, rollout: rolloutOf(flags) }, await operator())), flags);
}

export async function promote(kind: TriedKind, version: number, flags: ReportFlags): Promise<void> {
  printStatus(await send(flags, new TakePolicyStep({ kind, action: 'promote', version }, await operator())), flags);
}

export async function withdraw(kind: TriedKind, flags: ReportFlags): Promise<void> {
  printStatus(await send(flags, new TakePolicyStep({ kind, action: 'withdraw' }, await operator())), flags);
}

export async function rollBack(kind: TriedKind, chosen: number | undefined, flags: ReportFlags): Promise<void> {
  const status = await withPolicies(flags, async (policies, services) => {
    const { rollbackVersion, inForce } = await policies.status(kind);
    const version = chosen ?? rollbackVersion;
    if (version === null)
      throw new Refusal('conflict', 'no_earlier_version', 'There is no earlier version to go back to.');
    const input = { kind, version, ifVersion: [inForce.version] };
    return services.get(CommandBus).execute(new RollBackPolicy(input, await operator()));
  });
  printStatus(status, flags);
}
