import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { dataOption } from '../deployment.js';
import { lazyActions } from '../lazy-actions.js';

const FILE = ['<file>', 'JSON or YAML. Each section in it replaces its namesake'] as const;

function wholeNumber(least: number, most: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least}${most < 1e9 ? ` to ${most}` : ''}.`);
  };
}

const action = lazyActions(() => import('../actions/policy.js'));

export function addPolicyCommands(program: Command): void {
  const policy = program.command('policy').description('change the payment rules or the permission tree safely');
  const add = (name: string, description: string): Command =>
    policy.command(name).description(description).option('--json', 'print JSON').addOption(dataOption());
  const ofKind = (name: string, description: string): Command =>
    add(name, description).addArgument(new Argument('<kind>').choices(['payments', 'access']));

  ofKind('show', 'print a version as a file that `apply` takes: YAML, or JSON')
    .argument('[version]', 'default: the one in force', wholeNumber(1))
    .action(action('show'));
  ofKind('history', 'list the versions, newest first').action(action('history'));
  add('diff', 'validate a file, and compare it with the version in force')
    .argument(...FILE)
    .action(action('diff'));
  scoping(add('backtest', 'list the past decisions that a file would change').argument(...FILE)).action(
    action('backtestFile'),
  );
  rollingOut(add('apply', 'put a file in force for everyone, or with an option below on trial').argument(...FILE))
    .addOption(new Option('--shadow', 'decide nothing, and only compare').conflicts(['agents', 'percent']))
    .option('--if-version <number>', 'refuse unless this version is in force', wholeNumber(1))
    .action(action('apply'));
  scoping(ofKind('shadow', 'list the decisions that the candidate would have changed since it was staged')).action(
    action('shadow'),
  );
  rollingOut(ofKind('rollout', 'change whom the candidate decides for; with no option, back to shadow')).action(
    action('rollOut'),
  );
  ofKind('promote', 'put the candidate in force for everyone')
    .argument('<version>', "the candidate's", wholeNumber(1))
    .action(action('promote'));
  ofKind('withdraw', 'end the trial of the candidate').action(action('withdraw'));
  ofKind('rollback', "put everyone back under an earlier version's rules")
    .argument('[version]', 'default: out of a rollout, or to before the last change', wholeNumber(1))
    .action(action('rollBack'));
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
