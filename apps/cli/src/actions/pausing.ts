import { CommandBus } from '@nestjs/cqrs';
import { z } from 'zod';
import { PauseService, RecordRestore } from '#context/directory';
import { type ApiKey, ApiKeys } from '#context/identity';
import { formatMoney } from '#core/money';
import {
  type Comparison,
  type Difference,
  LogWitness,
  type RecordFiles,
  RestoreComparison,
  type ResumeOptions,
  ResumeService,
} from '#oversight/operations';
import { Refusal } from '#core/refusal';
import { Settings } from '#core/settings';
import { toIso } from '#core/time';
import { type ErasureListChoice, erasureListsToApply } from '#oversight/backups';
import { ReapplyErasures } from '#oversight/erasure';
import {
  type DeploymentFlags,
  inDeployment,
  operator,
  print,
  printable,
  printReport,
  type ReportFlags,
  send,
} from '../deployment.js';
import { describeReapplied } from '../erasure-report.js';

function pastMoment(text: string): number {
  const at = z.iso.datetime({ offset: true }).safeParse(text).success ? Date.parse(text) : NaN;
  if (at <= Date.now()) return at;
  const message = '--restored-from must be a past time with its offset, such as 2027-01-31T09:00:00+08:00.';
  throw new Refusal('invalid', 'invalid_time', message);
}

export async function pause(flags: DeploymentFlags & ErasureListChoice & { restoredFrom?: string }): Promise<void> {
  const origin = await operator();
  const backupAt = flags.restoredFrom === undefined ? undefined : pastMoment(flags.restoredFrom);
  if (backupAt === undefined && (flags.erasures !== undefined || flags.withoutErasures))
    throw new Refusal('invalid', 'invalid_flags', '--erasures and --without-erasures need --restored-from.');
  await inDeployment({ ...flags, stops: true }, async (services) => {
    const commands = services.get(CommandBus);
    if (backupAt === undefined) {
      await commands.execute(new PauseService({}, origin));
      print('Paused. Every instance follows within a second.');
      return;
    }
    const restoredAt = await services.get(LogWitness).latestDate();
    await commands.execute(new RecordRestore({ backupAt, restoredAt }, origin));
    print('Paused, with sessions and standing permissions void.');
    // The lists are read after pausing, because a missing list must not leave a restored log free to pay again.
    const lists = erasureListsToApply(services.get(Settings), flags);
    const reapplied = await services.get(CommandBus).execute(new ReapplyErasures({ lists }, origin));
    print(describeReapplied(reapplied, lists), 'Next, run `countersign compare`.');
  });
}

export async function compare(flags: ReportFlags & { records?: RecordFiles }): Promise<void> {
  const [comparison, keys] = await inDeployment(flags, async (services) => {
    const active = [...services.get(ApiKeys).list()].filter(({ revokedAt }) => revokedAt === undefined);
    return [await services.get(RestoreComparison).compare(flags.records), active] as const;
  });
  if (!comparison) throw new Refusal('conflict', 'not_restored', 'No restore or failover is waiting to be checked.');
  printReport(flags, { ...comparison, keys }, describe(comparison, keys, flags.records));
}

function lineFor(difference: Difference): string {
  const { at, provider, kind, paymentId, refundId = paymentId, userId, merchantId, reference, inLog } = difference;
  const what = [
    `${provider} ${kind} of ${formatMoney(difference)}`,
    merchantId && `to ${merchantId}`,
    reference && `for ${reference}`,
  ]
    .filter(Boolean)
    .join(' ');
  return printable(`  ${toIso(at)}  ${what}  ${refundId}  user ${userId ?? '(not in the log)'}  in the log: ${inLog}`);
}

function describe(comparison: Comparison, keys: readonly ApiKey[], records: RecordFiles = {}): string[] {
  const { backupAt, restoredAt, detected, differences, uncompared } = comparison;
  const recordFlags = Object.entries(records).map(([provider, file = '']) => ` --records ${provider}=${file}`);
  return [
    detected
      ? `The service found at ${toIso(restoredAt)} that its database had lost commits. None is from before ${toIso(backupAt)}.`
      : `The log may lack whatever happened from ${toIso(backupAt)} to ${toIso(restoredAt)}.`,
    '',
    `Charges and refunds that it does not know, which \`resume\` will record: ${differences.length}`,
    ...differences.map(lineFor),
    '',
    ...uncompared.flatMap((name) => [
      `Not compared: ${name}. Run this again with its records as --records ${name}=FILE.`,
      '',
    ]),
    'These API keys will work again. First run `countersign keys revoke` for any that was revoked in that time:',
    ...keys.map(({ id, role, name }) => `  ${id}  ${role.padEnd(13)}${name}`),
    '',
    'Also repeat what was done in that time to policy, merchants, agents, users, legal holds and deferred erasures.',
    'After resuming, record again each merchant payout from that time, or the merchant may be paid twice.',
    `Then run: countersign resume --accept ${differences.length}${recordFlags.join('')}`,
  ];
}

export async function resume(
  flags: DeploymentFlags & Omit<ResumeOptions, 'accept'> & { accept?: string },
): Promise<void> {
  const accept = /^\d+$/.test(flags.accept ?? '') ? Number(flags.accept) : undefined;
  await send(flags, new ResumeService({ ...flags, accept }, await operator()));
  print('Running. Every instance follows within a second.');
}
