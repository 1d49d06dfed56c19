import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ApiKey } from '#context/identity';
import { formatMoney } from '#core/money';
import type { Comparison, Difference, RecordFiles, ResumeOptions } from '#oversight/operations';
import { Refusal } from '#core/refusal';
import type { ErasureListChoice } from '#server';
import { dataOption, type DeploymentFlags, inDeployment, operator, print, printable } from '../deployment.js';
import { describeReapplied, withoutErasuresOption } from './erasure.js';

export function addPausingCommands(program: Command): void {
  program
    .command('pause')
    .description('stop moving money and releasing data, on every instance')
    .option('--restored-from <time>', 'the databases were restored to this moment, such as 2027-01-31T09:00:00Z')
    .option('--erasures <file>', 'with --restored-from: the erasure list (default: ERASURE_LIST)')
    .addOption(withoutErasuresOption())
    .addOption(dataOption())
    .action(pause);
  program
    .command('compare')
    .description('after a restore or a failover, list what the providers did that the log does not know')
    .addOption(recordsOption())
    .option('--json', 'print JSON')
    .addOption(dataOption())
    .action(compare);
  program
    .command('resume')
    .description('end a pause')
    .option('--accept <count>', 'after a restore: the number of differences that `compare` listed')
    .addOption(recordsOption())
    .option('--without-records <providers...>', 'go on although these could not be compared')
    .addOption(dataOption())
    .action(resume);
}

function recordsOption(): Option {
  const description = "a provider's charges and refunds as JSON lines; the host's checkout is `external`";
  return new Option('--records <provider=file>', description).argParser((text, files?: RecordFiles): RecordFiles => {
    const [, provider, file] = /^(\w+)=(.+)$/.exec(text) ?? [];
    if (provider === undefined) throw new InvalidArgumentError('Name the provider, as in external=charges.jsonl.');
    if (files?.[provider] !== undefined) throw new InvalidArgumentError('Give one file for each provider.');
    return { ...files, [provider]: file };
  });
}

async function pastMoment(text: string): Promise<number> {
  const { z } = await import('zod');
  const at = z.iso.datetime({ offset: true }).safeParse(text).success ? Date.parse(text) : NaN;
  if (at <= Date.now()) return at;
  const message = '--restored-from must be a past time with its offset, such as 2027-01-31T09:00:00+08:00.';
  throw new Refusal('invalid', 'invalid_time', message);
}

async function pause(flags: DeploymentFlags & ErasureListChoice & { restoredFrom?: string }): Promise<void> {
  const [{ Operations }, origin] = await Promise.all([import('#context/directory'), operator()]);
  const backupAt = flags.restoredFrom === undefined ? undefined : await pastMoment(flags.restoredFrom);
  if (backupAt === undefined && (flags.erasures !== undefined || flags.withoutErasures))
    throw new Refusal('invalid', 'invalid_flags', '--erasures and --without-erasures need --restored-from.');
  await inDeployment({ ...flags, stops: true }, async (services) => {
    const operations = services.get(Operations);
    if (backupAt === undefined) {
      await operations.pause(origin);
      print('Paused. Every instance follows within a second.');
      return;
    }
    const { LogWitness } = await import('#oversight/operations');
    await operations.recordRestore({ backupAt, restoredAt: await services.get(LogWitness).latestDate() }, origin);
    print('Paused, with sessions and standing permissions void.');
    const [{ Shredder }, { erasureListsToApply }, { Settings }] = await Promise.all([
      import('#oversight/erasure'),
      import('#server'),
      import('#core/settings'),
    ]);
    // Only now: a missing list must not leave a restored log free to pay again.
    const lists = erasureListsToApply(services.get(Settings), flags);
    const reapplied = await services.get(Shredder).reapply(lists, origin);
    print(describeReapplied(reapplied, lists), 'Next, run `countersign compare`.');
  });
}

async function compare(flags: DeploymentFlags & { json?: boolean; records?: RecordFiles }): Promise<void> {
  const [{ Resumption }, { ApiKeys }] = await Promise.all([
    import('#oversight/operations'),
    import('#context/identity'),
  ]);
  const [comparison, keys] = await inDeployment(flags, async (services) => {
    const active = [...services.get(ApiKeys).list()].filter(({ revokedAt }) => revokedAt === undefined);
    return [await services.get(Resumption).compare(flags.records), active] as const;
  });
  if (!comparison) throw new Refusal('conflict', 'not_restored', 'No restore or failover is waiting to be checked.');
  print(...(flags.json ? [JSON.stringify({ ...comparison, keys })] : describe(comparison, keys, flags.records)));
}

const iso = (at: number): string => new Date(at).toISOString();

function lineFor(difference: Difference): string {
  const { at, provider, kind, paymentId, refundId = paymentId, userId, merchantId, reference, inLog } = difference;
  const what = [
    `${provider} ${kind} of ${formatMoney(difference)}`,
    merchantId && `to ${merchantId}`,
    reference && `for ${reference}`,
  ]
    .filter(Boolean)
    .join(' ');
  return printable(`  ${iso(at)}  ${what}  ${refundId}  user ${userId ?? '(not in the log)'}  in the log: ${inLog}`);
}

function describe(comparison: Comparison, keys: readonly ApiKey[], records: RecordFiles = {}): string[] {
  const { backupAt, restoredAt, detected, differences, uncompared } = comparison;
  const recordFlags = Object.entries(records).map(([provider, file = '']) => ` --records ${provider}=${file}`);
  return [
    detected
      ? `The service found at ${iso(restoredAt)} that its database had lost commits. None is from before ${iso(backupAt)}.`
      : `The log may lack whatever happened from ${iso(backupAt)} to ${iso(restoredAt)}.`,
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

async function resume(flags: DeploymentFlags & Omit<ResumeOptions, 'accept'> & { accept?: string }): Promise<void> {
  const [{ Resumption }, origin] = await Promise.all([import('#oversight/operations'), operator()]);
  const accept = /^\d+$/.test(flags.accept ?? '') ? Number(flags.accept) : undefined;
  await inDeployment(flags, (services) => services.get(Resumption).resume({ ...flags, accept }, origin));
  print('Running. Every instance follows within a second.');
}
