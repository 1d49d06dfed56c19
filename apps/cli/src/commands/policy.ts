import type { INestApplicationContext } from '@nestjs/common';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import type { BacktestPlan, PolicyDesk, PolicyStatus, TriedKind } from '#oversight/backtest';
import { Refusal } from '#core/refusal';
import { dataOption, type DeploymentFlags, inDeployment, operator, print } from '../deployment.js';
import type { PolicyFile } from '../policy-file.js';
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

const FILE = ['<file>', 'JSON or YAML. Each section in it replaces its namesake'] as const;

function wholeNumber(least: number, most: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least}${most < 1e9 ? ` to ${most}` : ''}.`);
  };
}

export function addPolicyCommands(program: Command): void {
  const policy = program.command('policy').description('change the payment rules or the permission tree safely');
  const add = (name: string, description: string): Command =>
    policy.command(name).description(description).option('--json', 'print JSON').addOption(dataOption());
  const ofKind = (name: string, description: string): Command =>
    add(name, description).addArgument(new Argument('<kind>').choices(['payments', 'access']));

  ofKind('show', 'print a version as a file that `apply` takes: YAML, or JSON')
    .argument('[version]', 'default: the one in force', wholeNumber(1))
    .action(show);
  ofKind('history', 'list the versions, newest first').action(history);
  add('diff', 'validate a file, and compare it with the version in force')
    .argument(...FILE)
    .action(diff);
  scoping(add('backtest', 'list the past decisions that a file would change').argument(...FILE)).action(backtestFile);
  rollingOut(add('apply', 'put a file in force for everyone, or with an option below on trial').argument(...FILE))
    .addOption(new Option('--shadow', 'decide nothing, and only compare').conflicts(['agents', 'percent']))
    .option('--if-version <number>', 'refuse unless this version is in force', wholeNumber(1))
    .action(apply);
  scoping(ofKind('shadow', 'list the decisions that the candidate would have changed since it was staged')).action(
    shadow,
  );
  rollingOut(ofKind('rollout', 'change whom the candidate decides for; with no option, back to shadow')).action(
    rollOut,
  );
  ofKind('promote', 'put the candidate in force for everyone')
    .argument('<version>', "the candidate's", wholeNumber(1))
    .action(promote);
  ofKind('withdraw', 'end the trial of the candidate').action(withdraw);
  ofKind('rollback', "put everyone back under an earlier version's rules")
    .argument('[version]', 'default: out of a rollout, or to before the last change', wholeNumber(1))
    .action(rollBack);
}

function scoping(command: Command): Command {
  return command
    .option('--from <time>', 'a UTC date, or a time with its offset. What came before stays as it happened')
    .option('--to <time>', 'the same, and exclusive')
    .option('--user <id>', 'only this user')
    .option('--limit <count>', 'how many users to list (default: 100)', wholeNumber(1, 1_000_000));
}

function rollingOut(command: Command): Command {
  const ids = (text: string, earlier: string[] = []): string[] => [
    ...earlier,
    ...text.split(',').map((id) => id.trim()),
  ];
  return command
    .option('--agents <ids>', 'decide for these agents, separated by commas', ids)
    .option('--percent <share>', 'decide for this share of users', wholeNumber(0, 100));
}

function rolloutOf({ agents, percent }: RolloutFlags): Pick<RolloutFlags, 'agents' | 'percent'> | undefined {
  return (agents ?? percent) === undefined ? undefined : { agents, percent };
}

async function read(path: string): Promise<PolicyFile> {
  return (await import('../policy-file.js')).readPolicyFile(path);
}

async function atDesk<Result>(
  flags: Flags,
  work: (desk: PolicyDesk, services: INestApplicationContext) => Promise<Result>,
): Promise<Result> {
  const { PolicyDesk } = await import('#oversight/backtest');
  return inDeployment(flags, (services) => work(services.get(PolicyDesk), services));
}

async function move(flags: Flags, work: (desk: PolicyDesk) => Promise<PolicyStatus>): Promise<void> {
  const status = await atDesk(flags, work);
  print(...(flags.json ? [JSON.stringify(status)] : statusLines(status)));
}

async function show(kind: TriedKind, version: number | undefined, flags: Flags): Promise<void> {
  const [{ stringify }, { document }] = await Promise.all([
    import('yaml'),
    atDesk(flags, (desk) => desk.version(kind, version)),
  ]);
  print(flags.json ? JSON.stringify(document, undefined, 2) : stringify(document).trimEnd());
}

async function history(kind: TriedKind, flags: Flags): Promise<void> {
  const { items } = await atDesk(flags, (desk) => desk.versions(kind, { limit: Number.MAX_SAFE_INTEGER - 1 }));
  print(...(flags.json ? [JSON.stringify({ items })] : items.map(versionLine)));
}

async function diff(path: string, flags: Flags): Promise<void> {
  const { kind, sections } = await read(path);
  const review = await atDesk(flags, (desk) => desk.review(kind, sections));
  print(...(flags.json ? [JSON.stringify({ kind, ...review })] : reviewLines(kind, review)));
  if (!review.valid) process.exitCode = 1;
}

async function backtestFile(path: string, flags: BacktestFlags): Promise<void> {
  const { kind, sections } = await read(path);
  await report(flags, (desk) => desk.planOfDraft(kind, sections));
}

function shadow(kind: TriedKind, flags: BacktestFlags): Promise<void> {
  return report(flags, (desk) => desk.planOfShadow(kind));
}

async function report(flags: BacktestFlags, plan: (desk: PolicyDesk) => Promise<BacktestPlan>): Promise<void> {
  const [{ backtest, scoped }, { Users }, { EventLog }, { KeyIndex }, range] = await Promise.all([
    import('#oversight/backtest'),
    import('#context/directory'),
    import('#core/event-log'),
    import('#core/ledger'),
    rangeOf(flags),
  ]);
  const named = await atDesk(flags, async (desk, services) => {
    const users = services.get(Users);
    const stream = flags.user === undefined ? undefined : (await users.byId(flags.user)).stream;
    const whole = scoped(await plan(desk), { ...range, stream, limit: flags.limit });
    const found = await backtest(services.get(EventLog), services.get(KeyIndex).slices, whole);
    return { ...found, users: await users.named(found.users) };
  });
  print(...(flags.json ? [JSON.stringify(named)] : [backtestLines(named).join('\n')]));
}

async function apply(path: string, flags: ApplyFlags): Promise<void> {
  const [{ kind, sections }, origin] = await Promise.all([read(path), operator()]);
  const rollout = rolloutOf(flags);
  const { review, status } = await atDesk(flags, async (desk) => {
    const seen = await desk.review(kind, sections);
    // What is printed is then exactly what was changed.
    const ifVersion = [flags.ifVersion ?? seen.baseVersion];
    const isTrial = flags.shadow === true || rollout !== undefined;
    const applied = isTrial
      ? desk.stage(kind, { sections, rollout, ifVersion }, origin)
      : desk.apply(kind, sections, { ifVersion }, origin);
    return { review: seen, status: await applied };
  });
  print(
    ...(flags.json
      ? [JSON.stringify({ ...review, ...status })]
      : [...reviewLines(kind, review), ...statusLines(status)]),
  );
}

function rollOut(kind: TriedKind, flags: RolloutFlags): Promise<void> {
  return move(flags, async (desk) => desk.stage(kind, { rollout: rolloutOf(flags) }, await operator()));
}

function promote(kind: TriedKind, version: number, flags: Flags): Promise<void> {
  return move(flags, async (desk) => desk.promote(kind, version, await operator()));
}

function withdraw(kind: TriedKind, flags: Flags): Promise<void> {
  return move(flags, async (desk) => desk.withdraw(kind, await operator()));
}

function rollBack(kind: TriedKind, version: number | undefined, flags: Flags): Promise<void> {
  return move(flags, async (desk) => {
    const { rollbackVersion, inForce } = await desk.status(kind);
    const target = version ?? rollbackVersion;
    if (target === null)
      throw new Refusal('conflict', 'no_earlier_version', 'There is no earlier version to go back to.');
    return desk.rollBack(kind, target, { ifVersion: [inForce.version] }, await operator());
  });
}
