import { type Command, InvalidArgumentError, Option } from 'commander';
import type { RecordFiles } from '#oversight/operations';
import { dataOption } from '../deployment.js';
import { lazyActions } from '../lazy-actions.js';
import { withoutErasuresOption } from './erasure.js';

const action = lazyActions(() => import('../actions/pausing.js'));

export function addPausingCommands(program: Command): void {
  program
    .command('pause')
    .description('stop moving money and releasing data, on every instance')
    .option('--restored-from <time>', 'the databases were restored to this moment, such as 2027-01-31T09:00:00Z')
    .option('--erasures <file>', 'with --restored-from: the erasure list (default: ERASURE_LIST)')
    .addOption(withoutErasuresOption())
    .addOption(dataOption())
    .action(action('pause'));
  program
    .command('compare')
    .description('after a restore or a failover, list what the providers did that the log does not know')
    .addOption(recordsOption())
    .option('--json', 'print JSON')
    .addOption(dataOption())
    .action(action('compare'));
  program
    .command('resume')
    .description('end a pause')
    .option('--accept <count>', 'after a restore: the number of differences that `compare` listed')
    .addOption(recordsOption())
    .option('--without-records <providers...>', 'go on although these could not be compared')
    .addOption(dataOption())
    .action(action('resume'));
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
